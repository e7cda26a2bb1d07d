"""What GEO's description of a series says against making one network of it."""

import re

_OF_RNA = ("expression profiling", "non-coding rna profiling")
_NO_KIND = ("other", "third-party reanalysis")


def attribute(text: str, name: str) -> list[str]:
    """The distinct values of a line such as !Series_type, in a series matrix or a SOFT file."""
    lines = re.findall(rf'(?im)^"?!{name}"?[ \t=]+([^\r\n]*)', text)
    values = (cell.strip('" ') for line in lines for cell in line.split("\t"))
    return list(dict.fromkeys(filter(None, values)))


def series_warnings(text: str) -> list[str]:
    """From the metadata above a file's first table."""
    head, warnings = text[: max(text.find("_table_begin"), 0) or 2**20], []
    if parts := re.findall(
        r"SuperSeries of: (GSE\d+)", " ".join(attribute(head, "series_relation"))
    ):
        warnings.append(
            f"This is a SuperSeries of the studies {', '.join(parts)}. What differs between them "
            "would link genes too, so consider running each on its own."
        )
    kinds = [kind for kind in attribute(head, "series_type") if kind.lower() not in _NO_KIND]
    others = [kind for kind in kinds if not kind.lower().startswith(_OF_RNA)]
    if others and (others == kinds or "genomic DNA" in attribute(head, "sample_molecule_ch1")):
        warnings.append(
            f"GEO lists this series as {' and '.join(map(repr, others))}. Its values are then not "
            "gene expression, and their network is not one of regulation."
        )
    return warnings
