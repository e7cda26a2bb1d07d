"""Invented files in GEO's formats."""

import numpy as np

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


def matrix(platform, columns=slice(None), values=True, organism="Homo sapiens", series=""):
    samples = SAMPLES[columns]
    metadata = {"geo_accession": samples, "platform_id": [platform] * len(samples)}
    metadata["characteristics_ch1"] = [f"sex: {'mf'[at % 2]}" for at in range(len(samples))]
    metadata["organism_ch1"] = [organism] * len(samples)
    if not values:
        metadata["library_strategy"] = ["RNA-Seq"] * len(samples)
    text = '!Series_title\t"A series"\n!Series_supplementary_file\t"ftp://host/GSE_own_counts.csv.gz"\n'
    text += series + rows([f"!Sample_{key}" for key in metadata], metadata.values())
    text += "!series_matrix_table_begin\n" + rows(["ID_REF"], [samples])
    return text + rows(PROBES, VALUES[:, columns]) * values + "!series_matrix_table_end\n"


SUPER = '!Series_relation\t"SuperSeries of: GSE5"\n!Series_relation\t"SuperSeries of: GSE6"\n'
METHYLATION = '!Series_type\t"Methylation profiling by array"\n'
EXPRESSION = '!Series_type\t"Expression profiling by array"\n'
