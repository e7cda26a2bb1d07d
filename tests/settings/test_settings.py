import runpy

import pytest
from conftest import ROOT

from entronet import InputError
from entronet.settings.loading import load_settings, read_config
from entronet.settings.model import Settings
from entronet.settings.names import dataset_name


def test_the_shipped_config_shows_the_defaults():
    settings = load_settings(read_config(ROOT / "config/config.yaml"))
    assert settings.model_copy(update={"datasets": {}}) == Settings()


def test_the_reference_page_is_the_models():
    page = runpy.run_path(ROOT / "docs/settings.py")["page"]()
    assert page == (ROOT / "docs/settings.md").read_text(), "run: make docs"


def test_values_are_read_as_people_type_them():
    changes = {"network.criteria": "ARACNE, zero-one", "discretize.bins": "Auto", "chunks": "3"}
    settings = load_settings(
        {"network": {"fdr": "1e-3"}, "entropy": None, "report": {"title": 7}}, changes
    )
    assert (settings.network.criteria, settings.network.fdr) == (("zero_one", "aracne"), 0.001)
    assert (settings.discretize.bins, settings.chunks, settings.report.title) == (None, 3, "7")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"netwrok": {"fdr": 0.1}}, "no setting 'netwrok.fdr'. Did you mean 'network.fdr'"),
        ({"network": {"tolerance": 0.1}}, "Did you mean 'network.dpi_tolerance'"),
        ({"fdr": 0.1}, "Did you mean 'network.fdr'"),
        ({"network": {"fdr": 5}}, "'network.fdr' should be less than 1; it is '5'"),
        ({"network": {"fdr": "nan"}}, "'network.fdr' should be"),
        (
            {"network": {"criteria": "aracen"}},
            r"one of relevance, zero_one, aracne; it is 'aracen'\.$",
        ),
        ({"network": {"criteria": []}}, "'network.criteria' is empty"),
        (
            {"discretize": {"bins": "many"}},
            "'discretize.bins' should be a valid integer; it is 'many'",
        ),
        ({"entropy": "ml"}, "'entropy' should hold indented lines"),
        ({"datasets": {"a": {"sorce": "x"}}}, "Did you mean 'datasets.a.source'"),
        ({"slurm": {"time": "2h"}}, "'slurm.time' should be minutes, or a time such as"),
        ({"datasets": {"../a": {"source": "x"}}}, "names of letters.*not '../a'"),
    ],
)
def test_a_wrong_setting_is_named(config, message):
    with pytest.raises(InputError, match=message):
        load_settings(config)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\nseed: 2\n", "line 2.*duplicate"),
        ("a:\n\tb: 1\n", "line 2"),
        ("- a\n", "name: value"),
    ],
)
def test_a_broken_config_is_named(tmp_path, text, message):
    (tmp_path / "my.yaml").write_text(text)
    with pytest.raises(InputError, match=f"my.yaml.*{message}"):
        read_config(tmp_path / "my.yaml")


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("x/GSE994_series_matrix.txt.gz", "GSE994"),
        ("my data v1.2.CSV", "my_data_v1.2"),
        (".tsv", "dataset"),
    ],
)
def test_a_dataset_is_named_after_its_file(file, name):
    assert dataset_name(file) == name
