"""Any damage to a file gives a result or a message for the user."""

import gzip
import os
import random
from contextlib import suppress

import pytest
from conftest import ROOT

import entronet
from entronet.analysis.evaluation.from_files import score_files
from entronet.information import from_file
from entronet.io.read import outline
from entronet.io.readers.sets import read_sets
from entronet.io.readers.targets import read_targets
from entronet.prepare import prepare
from entronet.settings.loading import load_settings, read_config

ROUNDS = int(os.environ.get("ENTRONET_FUZZ_ROUNDS", 150))
HEAD = "\t".join(f"GSM{n}" for n in range(9))
ROWS = "".join(
    f"p{r}\t" + "\t".join(str(r * n % 13 * 20) for n in range(9)) + "\n" for r in range(6)
)
PLATFORM = "ID\tGene Symbol\n" + "".join(f"p{row}\tG{row}\n" for row in range(6))
SAMPLE = "^SAMPLE = GSM{0}\n!Sample_platform_id = GPL1\n!sample_table_begin\nID_REF\tVALUE\n"
SAMPLE += "p1\t{0}\np2\t1{0}\n!sample_table_end\n"
FILES = {
    "table": f"gene\t{HEAD}\n{ROWS}",
    "long table": f"gene\t{HEAD}\n{ROWS * 20}",
    "series": f'!Series_title\t"A"\n!Sample_geo_accession\t{HEAD}\n!Sample_characteristics_ch1'
    + "\tsex: f" * 9
    + f"\n!series_matrix_table_begin\nID_REF\t{HEAD}\n{ROWS}!series_matrix_table_end\n",
    "family": f"^SERIES = GSE1\n^PLATFORM = GPL1\n!platform_table_begin\n{PLATFORM}"
    + "!platform_table_end\n"
    + "".join(map(SAMPLE.format, range(9))),
    "gds": "^DATASET = GDS1\n^SUBSET = GDS1_1\n!subset_description = a\n!subset_sample_id = GSM1\n"
    f"!subset_type = age\n^DATASET = GDS1\n"
    f"!dataset_table_begin\nID_REF\t{HEAD}\n{ROWS}!dataset_table_end\n",
    "gct": "#1.3\n6\t8\t1\t1\n" + f"id\t{HEAD}\nsex" + "\tf" * 9 + f"\n{ROWS}",
    "two lines of header": f"gene\t{HEAD}\nid" + "\tcount" * 9 + f"\n{ROWS * 20}",
    "symbols": f"id\tgene_name\t{HEAD}\n" + ROWS.replace("p", "ENSG00000141510\tG"),
    "annotation": PLATFORM,
    "regulators": "p1\np2\n",
    "sheet": "id,sex,age\n" + "".join(f"GSM{n},{'fm'[n % 2]},{n}\n" for n in range(9)),
    "edges": "regulator\ttarget\tweight\na\tb\t1\na\tc\t1\nb\tc\t0\n",
    "sets": "one\tna\tA\tB\tC\ntwo\tna\tC\tD\nthree\t\tE\n",
    "targets": "TF,Target,is_stimulation,is_inhibition,mor\nA,B,1,0,1\nA,C,0,1,-1\nD,C,1,1,0.5\n",
    "relations": "A pp B C\nA pd D\nB pp D\nB pp E\nF\n",
    "counts": "word,x,y\na,1,2\nb,0,4\n",
    "config": (ROOT / "config/config.yaml").read_text(),
}
PIECES = [
    *(bytes([byte]) for byte in b"\t\n\r,; \"'#!^=:-.0\0\xff[{&*"),
    *b"NA inf 1e999 nan \xef\xbb\xbf \xc3\xa9 /// 99999999999999999999 \n\n \t\t".split(b" "),
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(data))
        stop = start + rng.choice([0, 0, 1, 1, 5, 40, 10_000])
        data = (
            data[:start]
            + rng.choice([b"", data[start:stop] * 2, *rng.sample(PIECES, 3)])
            + data[stop:]
        )
    return gzip.compress(data)[: rng.randint(0, len(data))] if rng.random() < 0.03 else data


def use(kind, path, clean):
    if kind == "config":
        return load_settings(read_config(path))
    if kind == "edges":
        with suppress(entronet.InputError):
            score_files([path], clean, None, None)
        return score_files([clean], path, None, None)
    if kind in ("sets", "targets", "relations"):
        return read_sets(path), read_targets(path)
    if kind == "counts":
        tables = from_file.counts_by_column(path, False)
        choices = {"estimator": "shrink", "unit": "nats", "pseudocount": None}
        return [from_file.figures(name, tables[name], None, None, **choices) for name in tables]
    if kind in ("annotation", "regulators", "sheet"):
        return prepare(entronet.read(clean, **{kind: path}), "auto")
    dataset = entronet.read(path)
    return outline(dataset), prepare(dataset, "auto")


@pytest.mark.parametrize("kind", FILES)
def test_a_damaged_file_gives_a_result_or_a_message(kind, saved):
    rng, clean = random.Random(kind), saved(FILES["edges" if kind == "edges" else "table"], "clean")
    assert use(kind, saved(FILES[kind]), clean)
    messages = []
    for _ in range(ROUNDS):
        data = damaged(FILES[kind].encode(), rng)
        try:
            use(kind, saved(data), clean)
        except entronet.InputError as error:
            messages.append(str(error))
        except Exception as error:
            error.add_note(repr(data))
            raise
    assert 0 < len(messages) < ROUNDS
    assert max(map(len, messages)) < 800
