"""A run writes and removes only what is its own, and trusts no file that is damaged."""

import json
import shutil
import sys
from itertools import combinations

import pytest
from conftest import command, rules_run, snapshot, write_simulation

import entronet
from entronet import InputError, cli
from entronet.cli.why import explain_result
from entronet.core.files import temporary_name
from entronet.report.index import write_index
from entronet.settings.loading import load_settings, read_config, relocated
from entronet.workflow import cache
from entronet.workflow.plan import make_plan
from entronet.workflow.publish import replace_result
from entronet.workflow.results import provenances

DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "one bit": lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    (folder / "liver").mkdir()
    write_simulation(folder / "liver")
    rules_run("liver/data.csv", "--set=ranking.enabled=false", cwd=folder)
    return folder


@pytest.fixture
def project(first_run, tmp_path, monkeypatch):
    shutil.copytree(first_run, tmp_path / "project")
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


def plan_of(project, source, name="data", is_named=False, **more):
    dataset = {"source": project / source, **more}
    settings = load_settings({"datasets": {name: dataset}, "ranking": {"enabled": False}})
    return make_plan(settings, project, is_named=is_named)


def checked(project, source):
    """The notes of a run, and the stages that it would then go through."""
    plan = plan_of(project, source)
    notes = [*plan.notes, *cache.discard_damaged(plan, project)]
    return "\n".join(notes), [task.name for task, _ in cache.work_left(plan, project)]


def spoil(path, how):
    path.write_bytes(DAMAGE[how](path.read_bytes()))


def test_a_result_is_replaced_only_by_its_own_dataset_or_by_name(project):
    (project / "lung").mkdir()
    write_simulation(project / "lung", genes=40)
    before = snapshot(project / "results")
    done = command("run", "lung/data.csv", cwd=project)
    assert "results/data holds the result of " in done.stderr
    assert "liver/data.csv. Choose another --name, or add --name data to replace" in done.stderr
    assert (done.returncode, snapshot(project / "results")) == (1, before)
    assert plan_of(project, "lung/data.csv", is_named=True).results
    assert plan_of(project, "liver/data.csv").results  # moved, with its project

    record = json.loads((project / "results/data/provenance.json").read_text())
    record["settings"]["datasets"]["data"] = {"source": "lung/data.csv", "platform": "GPL1"}
    (project / "results/data/provenance.json").write_text(json.dumps(record))
    assert plan_of(project, "lung/data.csv").results  # edited in place
    with pytest.raises(InputError, match=r"holds the result of lung/data.csv on GPL1"):
        plan_of(project, "lung/data.csv", platform="GPL2")


def test_a_run_never_replaces_its_own_input(project):
    (project / "link.tsv").symlink_to("results/data/aracne.tsv")
    with pytest.raises(InputError, match=r"would replace its own input, .*link.tsv"):
        plan_of(project, "liver/data.csv", is_named=True, gold_standard="link.tsv")
    (project / "results/data").rename(project / "results/expression")
    with pytest.raises(InputError, match=r"would replace its own input, .*expression.tsv.gz"):
        plan_of(project, "results/expression/expression.tsv.gz", "expression", is_named=True)


def test_a_place_that_is_not_ours_is_refused_under_any_name(project):
    (project / "results/mine").mkdir()
    (project / "results/mine/provenance.json").write_text('{"edges": 3}')
    (project / "results/file").touch()
    (project / "results/link").symlink_to("absent")
    for name, message in {
        "mine": "not a result of entronet's, and holds 'provenance.json'",
        "file": "is a file",
        "link": "is a link to nothing",
        "index.html": "another name than index.html",
    }.items():
        with pytest.raises(InputError, match=message):
            plan_of(project, "liver/data.csv", name, is_named=True)


@pytest.mark.parametrize(
    "arguments",
    [
        "simulate --out liver",
        "compare results/data/aracne.tsv liver/gold.tsv --out ./liver/gold.tsv",
    ],
)
def test_other_commands_spare_the_users_files_too(project, arguments, monkeypatch):
    before = snapshot(project / "liver")
    monkeypatch.setattr(sys, "argv", ["entronet", *arguments.split()])
    with pytest.raises(SystemExit, match=r"Error: .*liver"):
        cli.main()
    assert snapshot(project / "liver") == before


def test_files_that_the_user_wrote_or_changed_are_set_aside(tmp_path):
    made, result = tmp_path / "files", tmp_path / "result"
    made.mkdir()
    result.mkdir()

    def run(key, *names):
        for name in names:
            (made / name).write_text(key)
        places = {made / name: name for name in names}
        return list(replace_result(places, [], {"settings": {}}, result / f".run-{key * 16}"))

    assert run("a", "edited.tsv", "plain.tsv", "dropped.tsv") == []
    for name in ("edited.tsv", "taken.tsv", "notes.txt", ".run-notes"):
        (result / name).write_text("mine")
    assert len(run("b", "edited.tsv", "plain.tsv", "taken.tsv")) == 2
    (result / "edited.tsv").write_text("mine again")
    assert "kept as" in run("c", "edited.tsv", "plain.tsv")[0]
    ours = {".cache.json", ".checksums.json", "provenance.json", f".run-{'c' * 16}"}
    assert {name: data for name, data in snapshot(result).items() if name not in ours} == {
        "edited.tsv": b"c",
        "plain.tsv": b"c",
        "notes.txt": b"mine",
        ".run-notes": b"mine",
        "set_aside/1/edited.tsv": b"mine",
        "set_aside/1/taken.tsv": b"mine",
        "set_aside/2/edited.tsv": b"mine again",
    }


def test_the_index_lists_our_results_and_leaves_the_users_page(project):
    results = project / "results"
    shutil.copytree(results / "data", results / "second")
    for at, text in enumerate([b"", b"[1]", b"\xff", b'{"edges": 1}']):
        (results / f"theirs{at}").mkdir()
        (results / f"theirs{at}/provenance.json").write_bytes(text)
    write_index(results, provenances(results))
    assert "<h1>2 results</h1>" in (results / "index.html").read_text()
    (results / "index.html").write_text("mine")
    write_index(results, provenances(results))
    assert (results / "index.html").read_text() == "mine"


def test_clean_spares_the_users_files_and_what_a_linked_result_needs(project):
    (project / "results/data").rename(project / "elsewhere")
    (project / "results/data").symlink_to(project / "elsewhere")
    (project / "results/theirs").mkdir()
    for name in (".tmp-notes", "data/.tmp-1.tsv", "theirs/.tmp-x", "theirs/.cache.json"):
        (project / "results" / name).write_text("mine")
    shutil.rmtree(project / "cache/plan")
    before = snapshot(project)
    temporary_name(project / "results/data/aracne.tsv").touch()
    assert command("clean", cwd=project).returncode == 0
    assert snapshot(project) == before

    spoil(project / "elsewhere/.cache.json", "cut")
    with pytest.raises(InputError, match="what that result needs is not known"):
        list(cache.clean(project, dry_run=True))


@pytest.mark.parametrize("how", DAMAGE)
def test_damage_to_any_file_of_a_result_is_noticed(first_run, project, how):
    source, result = first_run / "liver/data.csv", project / "results/data"
    (stamp,) = result.glob(".run-*")
    files = snapshot(result)
    del files[stamp.name], files[".checksums.json"]
    assert len(files) > 12
    for name, data in files.items():
        assert checked(project, source) == ("", [])
        spoil(result / name, how)
        notes, left = checked(project, source)
        assert (f"made again: '{name}'" in notes, left) == (True, ["publish"])
        (result / name).write_bytes(data)
        stamp.touch()
    spoil(result / ".checksums.json", "cut")
    assert checked(project, source)[1] == ["publish"]


@pytest.mark.parametrize("how", DAMAGE)
def test_damage_to_any_file_of_the_cache_is_noticed_when_there_is_work(first_run, project, how):
    source = first_run / "liver/data.csv"
    outline = next(project.glob("cache/read/*/outline.json"))
    entries = [path for path in project.glob("cache/*/*/[!.]*") if path.parts[-3] != "plan"]
    entries = [path for path in entries if path.is_file() or any(path.glob("[!.]*"))]
    for path in set(entries) - {outline}:
        spoil(min(path.glob("[!.]*")) if path.is_dir() else path, how)
    assert checked(project, source) == ("", [])  # nothing to do, so nothing is read
    (project / "results/data/genes.tsv").unlink()
    notes = checked(project, source)[0]
    assert len(entries) > 15
    for path in set(entries) - {outline}:
        assert (f"{path} was damaged" in notes, path.exists()) == (True, False)


def test_damaged_files_are_made_again_to_the_same_bytes(first_run, project):
    for pattern, how in {
        "cache/read/*/outline.json": "cut",
        "cache/plan/*/plan.json": "cut",
        "cache/pairs/*/*.f32": "zeroed",
        "cache/threshold/*/.receipt*": "emptied",
        "cache/triplets/*/*.npz": "cut",
        "cache/network/*/aracne.tsv": "emptied",
        "results/data/aracne.tsv": "emptied",
    }.items():
        for path in project.glob(pattern):
            spoil(path, how)
    arguments = first_run / "liver/data.csv", "--set=ranking.enabled=false"
    printed, rules = rules_run(*arguments, cwd=project)
    for name in ("outline.json was damaged", "1-of-1.f32 was damaged", "again: 'aracne.tsv'"):
        assert name in printed
    assert (rules["pairs"], rules["discretize"]) == (1, 0)
    before, after = (snapshot(folder / "results/data") for folder in (first_run, project))
    differing = {
        name for name in before.keys() | after.keys() if before.get(name) != after.get(name)
    }
    assert differing <= {"report.html", ".checksums.json"}  # the report has the jobs' seconds


def test_a_table_that_changed_is_not_scored_without_a_word(project, monkeypatch, capsys):
    table = project / "results/data/aracne.tsv"
    table.write_text("".join(table.read_text().splitlines(True)[:20]))
    monkeypatch.setattr(
        sys, "argv", ["entronet", "evaluate", "results/data", "--gold=liver/gold.tsv"]
    )
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    assert capsys.readouterr().err.count("is damaged, or was changed") == 1


def test_why_needs_only_a_copy_of_the_results_folder(first_run, tmp_path):
    copy = tmp_path / "copy"
    shutil.copytree(first_run / "results/data", copy, ignore=shutil.ignore_patterns(".*"))
    inference = entronet.infer(entronet.read(first_run / "liver/data.csv"), enabled=False)
    pairs = list(combinations(inference.expression.index[::9], 2))  # from all three tiles
    expected = [str(inference.why(*pair)) for pair in pairs]
    assert [explain_result(copy, *pair) for pair in pairs] == expected
    for verdict in ("0-1: removed by", "ARACNE: removed by", "Chance explains"):
        assert any(verdict in text for text in expected)
    for name in ("evidence/binned.npz", "provenance.json"):
        spoil(copy / name, "cut")
        (copy / ".checksums.json").write_text("{}")
        with pytest.raises(InputError, match=f"{name} is missing or damaged. Make it again"):
            explain_result(copy, *pairs[0])


def test_a_results_config_finds_its_inputs_after_a_move(project, monkeypatch):
    config = project / "results/data/config.yaml"
    config.write_text(config.read_text().replace("/liver/", "/before the move/liver/"))
    shutil.copy(project / "liver/gold.tsv", project / "data.csv")  # the same name, less of the path
    monkeypatch.chdir(project.parent)
    settings = relocated(load_settings(read_config(config)), config)
    assert settings.datasets["data"].source == str(project / "liver/data.csv")
    (project / "liver/data.csv").unlink()
    with pytest.raises(InputError, match=r"data.csv is not the pinned file"):
        make_plan(relocated(load_settings(read_config(config)), config), project)
