"""Accessions, against a server on loopback that is laid out like GEO."""

import gzip
import hashlib
import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from conftest import command

import entronet
from entronet import InputError
from entronet.config import load_settings
from entronet.fetch import download
from entronet.workflow.plan import make_plan

SAMPLES = [f"GSM{at}" for at in range(1, 13)]
VALUES = np.random.default_rng(0).integers(20, 900, (60, 12))
PAGE = b"<!DOCTYPE html><html>Are you a robot?</html>"


def rows(names, values):
    return "".join(
        "\t".join([name, *map(str, row)]) + "\n" for name, row in zip(names, values, strict=True)
    )


PROBES = [f"{at}_at" for at in range(60)]
PLATFORM = "!platform_table_begin\nID\tGene symbol\n"
PLATFORM += rows(PROBES, [[f"G{at}"] for at in range(60)]) + "!platform_table_end\n"


def matrix(platform, columns=slice(None), values=True):
    samples = SAMPLES[columns]
    metadata = {"geo_accession": samples, "platform_id": [platform] * len(samples)}
    metadata["characteristics_ch1"] = [f"sex: {'mf'[at % 2]}" for at in range(len(samples))]
    if not values:
        metadata["library_strategy"] = ["RNA-Seq"] * len(samples)
    text = '!Series_title\t"A series"\n!Series_supplementary_file\t"ftp://host/GSE_own_counts.csv.gz"\n'
    text += rows([f"!Sample_{key}" for key in metadata], metadata.values())
    text += "!series_matrix_table_begin\n" + rows(["ID_REF"], [samples])
    return text + rows(PROBES, VALUES[:, columns]) * values + "!series_matrix_table_end\n"


def listing(*names):
    return "<html>" + "".join(f'<a href="{name}">{name}</a>' for name in names)


ARRAY = "/geo/series/GSEnnn/GSE994/matrix/GSE994_series_matrix.txt.gz"
TWO = ["GSE2000-GPL1_series_matrix.txt.gz", "GSE2000-GPL2_series_matrix.txt.gz"]
PARTS = ["GSE7_series_matrix-1.txt.gz", "GSE7_series_matrix-2.txt.gz"]
ENTREZ = [str(at + 100) for at in range(60)]
FILES = {
    ARRAY: matrix("GPL1"),
    "/geo/platforms/GPLnnn/GPL1/annot/GPL1.annot.gz": "^Annotation\n" + PLATFORM,
    "/web/query/acc.cgi?targ=self&acc=GPL2&form=text&view=data": "^PLATFORM = GPL2\n"
    + PLATFORM.replace("\tG", "\tH").replace("Hene", "Gene"),
    "/geo/series/GSE2nnn/GSE2000/matrix/": listing(*TWO),
    f"/geo/series/GSE2nnn/GSE2000/matrix/{TWO[0]}": matrix("GPL1", slice(3)),
    f"/geo/series/GSE2nnn/GSE2000/matrix/{TWO[1]}": matrix("GPL2", slice(3, None)),
    "/geo/series/GSEnnn/GSE7/matrix/": listing(*PARTS),
    f"/geo/series/GSEnnn/GSE7/matrix/{PARTS[0]}": matrix("GPL404", slice(4)),
    f"/geo/series/GSEnnn/GSE7/matrix/{PARTS[1]}": matrix("GPL404", slice(4, None)),
    "/geo/series/GSE164nnn/GSE164073/matrix/GSE164073_series_matrix.txt.gz": matrix(
        "GPL3", values=False
    ),
    "/geo/rnaseq_counts/GSE164nnn/GSE164073_raw_counts_GRCh38.p13_NCBI.tsv.gz": rows(
        ["GeneID", *ENTREZ], [SAMPLES[:1:-1], *VALUES[:, :1:-1]]
    ),
    "/geo/rnaseq_counts/annot/Human.GRCh38.p13.annot.tsv.gz": "GeneID\tSymbol\n"
    + rows(ENTREZ, [[f"R{at}"] for at in range(60)]),
    "/geo/series/GSEnnn/GSE8/matrix/GSE8_series_matrix.txt.gz": matrix("GPL3", values=False),
    "/geo/datasets/GDSnnn/GDS5/soft/GDS5.soft.gz": "^DATASET = GDS5\n!dataset_platform = GPL1\n"
    + "^DATASET = GDS5\n!dataset_table_begin\n"
    + rows(["ID_REF", *PROBES], [["IDENTIFIER", *SAMPLES], *(["AB1", *row] for row in VALUES)])
    + "!dataset_table_end\n",
}


def served(path):
    return (
        gzip.compress(FILES[path].encode(), mtime=0)
        if path.endswith(".gz")
        else FILES[path].encode()
    )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked[self.path] += 1
        status, body = (200, served(self.path)) if self.path in FILES else (404, PAGE)
        length = None
        if self.path == ARRAY and self.server.faults:
            status, body, length = self.server.faults.pop(0)
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(download.get.retry, "sleep", lambda _: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        root = f"http://127.0.0.1:{server.server_port}"
        server.geo = {
            "files_url": f"{root}/geo/",
            "web_url": f"{root}/web",
            "cache": tmp_path / "downloads",
        }
        server.asked, server.faults = Counter(), []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_each_kind_of_accession_runs_to_a_report_and_again_offline(server, tmp_path):
    datasets = {
        "array": {"source": "gse994"},
        "reads": {"source": "GSE164073"},
        "second": {"source": "GSE2000", "platform": "gpl2"},
        "curated": {"source": "Gds5"},
    }
    config = {"datasets": datasets, "geo": server.geo, "network": {"criteria": "relevance"}}
    (tmp_path / "config.json").write_text(json.dumps(config, default=str))
    done = command("run", "--config", "config.json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    for name, gene, samples in (
        ("array", "G0", 12),
        ("reads", "R0", 10),
        ("second", "H0", 9),
        ("curated", "G0", 12),
    ):
        prepared = entronet.read(tmp_path / f"results/{name}/expression.tsv.gz")
        assert (prepared.features[0], prepared.values.shape) == (gene, (60, samples))
        assert (tmp_path / f"results/{name}/report.html").exists()
    assert "2 with no values: GSM1, GSM2" in done.stdout
    inputs = json.loads((tmp_path / "results/array/provenance.json").read_text())["inputs"]
    assert inputs["source"]["sha256"] == hashlib.sha256(served(ARRAY)).hexdigest()

    server.asked.clear()
    assert "up to date" in command("run", "--config", "config.json", cwd=tmp_path).stdout
    assert not server.asked


def test_counts_are_joined_to_their_samples_by_name(server):
    dataset = entronet.read("GSE164073", geo=server.geo)
    np.testing.assert_array_equal(dataset.expression[SAMPLES[2:]], VALUES[:, 2:])
    assert dataset.characteristics["sex"] == list("fm" * 5)


def test_a_matrix_in_parts_is_joined_and_needs_no_annotation(server):
    dataset = entronet.read("GSE7", geo=server.geo)
    np.testing.assert_array_equal(dataset.values, VALUES)
    assert (dataset.symbols, dataset.characteristics["sex"]) == (None, list("mf" * 6))


@pytest.mark.parametrize(
    ("accession", "message"),
    [
        (
            "GSE2000",
            r"several platforms: GPL1 \(3 samples\), GPL2 \(9 samples\). Choose one",
        ),
        ("GSE8", "(?s)no counts for it.*--sheet GSE8.*https://host/GSE_own_counts.csv.gz"),
        ("GSE1", "no public series GSE1"),
        ("GDS1", "GDS1.soft.gz: the server answered 404"),
        ("GPL1", "is a platform"),
    ],
)
def test_an_accession_that_cannot_run_says_what_to_do(server, accession, message):
    with pytest.raises(InputError, match=message):
        entronet.read(accession, geo=server.geo)


WHOLE = served(ARRAY)
FAULTS = {
    "the transfer broke off": (200, WHOLE[:200], len(WHOLE)),
    "it came incomplete": (200, WHOLE[:200], None),
    "incomplete": (200, gzip.compress(FILES[ARRAY].rsplit("\n", 5)[0].encode()), None),
    "a web page came": (200, PAGE, None),
    "answered 429": (429, PAGE, None),
    "answered 403": (403, PAGE, None),
    "answered 404": (404, PAGE, None),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_passing_fault_is_retried_and_a_lasting_one_caches_nothing(server, message):
    server.faults += [FAULTS[message]] * 9
    with pytest.raises(InputError, match=message):
        entronet.read("GSE994", geo=server.geo)
    assert server.asked[ARRAY] <= download.ATTEMPTS
    assert not list(server.geo["cache"].iterdir())
    del server.faults[1:]
    np.testing.assert_array_equal(entronet.read("GSE994", geo=server.geo).values, VALUES)


def test_a_pinned_checksum_is_enforced(server, tmp_path):
    def plan(digest):
        dataset = {"source": "GSE994", "sha256": {"GSE994_series_matrix.txt.gz": digest}}
        return make_plan(load_settings({"datasets": {"a": dataset}, "geo": server.geo}), tmp_path)

    assert list(plan(hashlib.sha256(WHOLE).hexdigest()).results) == ["a"]
    with pytest.raises(InputError, match="is not the pinned file"):
        plan("0" * 64)


def test_inspect_shows_each_platform(server, tmp_path):
    changes = [f"--set=geo.{key}={value}" for key, value in server.geo.items()]
    printed = command("inspect", "GSE2000", *changes, cwd=tmp_path).stdout
    for line in ("60 rows by 3 samples", "60 rows by 9 samples", "sex: m (5) | f (4)", "Genes: 60"):
        assert line in printed
