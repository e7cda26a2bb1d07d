"""Accessions, against a server on loopback that is laid out like GEO."""

import gzip
import hashlib
import json
import shutil
import ssl
import subprocess
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from conftest import command
from geo_files import (
    PAGE,
    PLATFORM,
    PROBES,
    SAMPLES,
    SUPER,
    VALUES,
    matrix,
    rows,
)

import entronet
from entronet import InputError
from entronet.io.fetch import download
from entronet.io.fetch.geo import PLATFORM as WHOLE_PLATFORM
from entronet.settings.loading import load_settings
from entronet.workflow.plan import make_plan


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
QUERY = "/web/query/acc.cgi?targ=self&acc=GPL9&form=text&view=data"


def series(*matrices):
    """The files of GSE9, with one matrix or with one for each of GPL1 and GPL2."""
    folder = "/geo/series/GSEnnn/GSE9/matrix/"
    if len(matrices) == 1:
        return {f"{folder}GSE9_series_matrix.txt.gz": matrices[0]}
    names = [f"GSE9-GPL{at}_series_matrix.txt.gz" for at in (1, 2)]
    files = {folder + name: text for name, text in zip(names, matrices, strict=True)}
    return files | {folder: listing(*names)}


def counts(genome):
    table = rows(["GeneID", *ENTREZ], [SAMPLES, *VALUES])
    return {f"/geo/rnaseq_counts/GSEnnn/GSE9_raw_counts_{genome}_NCBI.tsv.gz": table}


def served(path, files=FILES):
    content = files[path].encode()
    return gzip.compress(content, mtime=0) if path.endswith(".gz") else content


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked[self.path] += 1
        files = self.server.files
        status, body = (200, served(self.path, files)) if self.path in files else (404, PAGE)
        length = None
        if self.path == ARRAY and self.server.faults:
            status, body, length = self.server.faults.pop(0)
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(body)))
        if self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        root = f"http://127.0.0.1:{server.server_port}"
        server.geo = {
            "files_url": f"{root}/geo/",
            "web_url": f"{root}/web",
            "cache": tmp_path / "downloads",
        }
        server.asked, server.faults, server.files = Counter(), [], dict(FILES)
        server.waits, server.retry_after = [], None
        monkeypatch.setattr(download.get.retry, "sleep", server.waits.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.long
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
    assert server.asked[ARRAY] <= 6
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


def test_a_busy_server_is_given_a_minute_or_the_time_that_it_asks_for(server, capsys):
    server.faults += [(503, PAGE, None)] * 7
    with pytest.raises(InputError, match="answered 503"):
        entronet.read("GSE994", geo=server.geo)
    assert sum(server.waits) >= 60
    server.retry_after = "90"
    assert entronet.read("GSE994", geo=server.geo).symbols
    assert server.waits[-1] == 90
    assert "Service Unavailable. Trying again in 90 s." in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_an_untrusted_certificate_is_named_with_the_way_to_trust_it(server, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    files = "-keyout", key, "-out", certificate
    subprocess.run([*request.split(), "subjectAltName=IP:127.0.0.1", *files], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    geo = {name: str(place).replace("http:", "https:") for name, place in server.geo.items()}
    with pytest.raises(InputError, match=r"not trusted \(self.signed.*REQUESTS_CA_BUNDLE"):
        entronet.read("GSE994", geo=geo)
    assert not server.waits
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert entronet.read("GSE994", geo=geo).symbols


@pytest.mark.parametrize("is_recorded", [True, False])
@pytest.mark.parametrize("name", [TWO[1], "GPL2.txt", "GSE2000_matrices.html"])
def test_a_damaged_download_is_fetched_again(server, name, is_recorded, capsys):
    entronet.read("GSE2000", platform="GPL2", geo=server.geo)
    path = server.geo["cache"] / name
    whole = path.read_bytes()
    if not is_recorded:  # as 0.1.0 left them
        for record in path.parent.glob(".*"):
            record.unlink()
    server.asked.clear()
    entronet.read("GSE2000", platform="GPL2", geo=server.geo)
    assert not server.asked
    if not is_recorded:
        path.with_name(f".{name}.checksum").unlink()
    path.write_bytes(whole[:20] + bytes(9) + whole[29:] if is_recorded else whole[:20])
    assert entronet.read("GSE2000", platform="GPL2", geo=server.geo).symbols[0] == ["H0"]
    assert path.read_bytes() == whole
    assert f"{name} is damaged, so it is downloaded again" in capsys.readouterr().err


@pytest.mark.parametrize(
    "table",
    [
        "",
        "!Platform_sample_id = GSM1\r\n" * 50_000 + "!Platform_data_row_count = 0\r\n",
        "!platform_table_begin\n!platform_table_end\n",
        "!platform_table_begin\nID\tGene Symbol\n!platform_table_end\n",
        "!platform_table_begin\nID\tGene Symbol\n"
        + rows(PROBES, [["---"]] * 60)
        + "!platform_table_end",
    ],
    ids=range(5),
)
def test_rows_keep_their_names_where_the_platform_has_no_genes(server, table):
    server.files |= series(matrix("GPL9")) | {QUERY: "^PLATFORM = GPL9\n" + table}
    dataset = entronet.read("GSE9", geo=server.geo)
    assert (dataset.features, dataset.symbols) == (PROBES, None)
    assert "no table of the platform's genes" in dataset.steps[-1]["action"]
    with pytest.raises(InputError, match="has no table with a column"):
        entronet.read("GSE9", "GPL9", geo=server.geo)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (PAGE.decode(), "a web page came"),
        ("^PLATFORM = GPL9\n" + PLATFORM[:200], "incomplete"),
        ("^PLATFORM = GPL9\n!Platform_data_row_count = 60\n", "incomplete"),
        (PLATFORM.replace("_at", "_other"), "for another platform"),
    ],
    ids=range(4),
)
def test_an_annotation_that_was_not_asked_for_can_be_declined(server, answer, cause):
    server.files |= series(matrix("GPL9")) | {QUERY: answer}
    with pytest.raises(InputError, match=f"(?s){cause}.*--annotation none"):
        entronet.read("GSE9", geo=server.geo)
    server.asked.clear()
    assert entronet.read("GSE9", "None", geo=server.geo).symbols is None
    assert not server.asked


def test_a_files_own_annotation_can_be_declined_and_never_stops_a_run(server, saved):
    assert entronet.read("GDS5", "none", geo=server.geo).symbols is None
    sample = "^SAMPLE = GSM1\n!Sample_platform_id = GPL1\nID_REF\tVALUE\n" + rows(
        PROBES, VALUES[:, :1]
    )
    dataset = entronet.read(saved("^PLATFORM = GPL1\n" + PLATFORM.replace("_at", "x") + sample))
    assert (dataset.symbols, "knows 0 of" in dataset.steps[-1]["action"]) == (None, True)


def test_a_series_on_two_sequencers_keeps_all_its_samples(server, saved):
    halves = matrix("GPL1", slice(5), False), matrix("GPL2", slice(5, None), False)
    server.files |= series(*halves) | counts("GRCh38.p13")
    dataset = entronet.read("GSE9", geo=server.geo)
    np.testing.assert_array_equal(dataset.expression[SAMPLES], VALUES)
    assert dataset.characteristics["sequencer"] == ["GPL1"] * 5 + ["GPL2"] * 7
    assert "--covariates sequencer" in dataset.warnings[0]
    server.asked.clear()
    own = saved(rows(["gene", *PROBES], [SAMPLES, *VALUES]))
    assert (
        entronet.read(own, sheet="GSE9", geo=server.geo).characteristics == dataset.characteristics
    )
    assert entronet.read("GSE9", platform="GPL2", geo=server.geo).samples == SAMPLES[5:]
    assert not server.asked


@pytest.mark.parametrize(
    "second", [{"values": True}, {"values": False, "organism": "Mus musculus"}]
)
def test_reads_are_joined_to_no_array_and_no_other_organism(server, second):
    first = matrix("GPL1", slice(5), False, series=SUPER)
    server.files |= series(first, matrix("GPL2", slice(5, None), **second)) | counts("GRCh38.p13")
    with pytest.raises(InputError, match=r"Choose one with --platform.\n.*SuperSeries.*GSE5, GSE6"):
        entronet.read("GSE9", geo=server.geo)


def test_mouse_counts_are_looked_for_and_a_failure_says_what_was(server):
    server.files |= series(matrix("GPL3", values=False, organism="Mus musculus"))
    with pytest.raises(InputError, match=r"servers has GSE9_raw_counts_GRCm39_NCBI\.tsv\.gz"):
        entronet.read("GSE9", geo=server.geo)
    genes = "GeneID\tSymbol\n" + rows(ENTREZ, [[f"Gm{at}"] for at in range(60)])
    server.files |= counts("GRCm39") | {"/geo/rnaseq_counts/annot/Mouse.GRCm39.annot.tsv.gz": genes}
    assert entronet.read("GSE9", geo=server.geo).symbols[1] == ["Gm1"]
    assert not [path for path in server.asked if "GRCh38" in path]


def test_another_organisms_counts_are_not_looked_for(server):
    server.files |= series(matrix("GPL3", values=False, organism="Danio rerio", series=SUPER))
    with pytest.raises(
        InputError, match=r"only human and mouse reads, not Danio rerio.*SuperSeries"
    ):
        entronet.read("GSE9", geo=server.geo)


@pytest.mark.parametrize("name", ["GPL17021.soft", "GPL4133.txt", "GPL96.txt.gz", "GPL97.annot.gz"])
def test_real_platform_files_are_whole_and_their_halves_are_not(data, saved, name):
    content = (data / "geo" / name).read_bytes()
    assert download.is_whole(saved(content, name), WHOLE_PLATFORM)
    assert not download.is_whole(saved(content[: len(content) // 2], name), WHOLE_PLATFORM)
