"""What GEO's formats share: table markers, and how a series and its samples are described."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from entronet.core.errors import InputError, SeveralPlatformsError

Entity = dict[str, list[str]]
"""The attributes of a series or a sample, by their name in lower case without '!Sample_'."""
ALIAS = "!"
"""Starts the characteristics that serve only to find a sample under the submitter's name for it."""


def find_table(text: str, kind: str, path: Path) -> tuple[int, int] | None:
    """Where the table between the markers of this kind starts and ends, if there is one."""
    begin = re.search(rf'\n"?!{kind}_table_begin.*\n?', text, re.IGNORECASE)
    if begin is None:
        return None
    end = re.compile(rf'\n"?!{kind}_table_end', re.IGNORECASE).search(text, begin.end() - 1)
    if end is None:
        raise incomplete(path, "its table has no end marker")
    return begin.end(), max(begin.end(), end.start())


def incomplete(path: Path, sign: str) -> InputError:
    return InputError(f"{path} is incomplete: {sign}. Download it again.")


def on_one_platform(samples: list[Entity], asked: str | None, path: Path) -> list[int]:
    """The places of the samples on the platform asked for, or on the only one."""
    platforms = ["".join(sample.get("platform_id", [])[:1]) for sample in samples]
    if (asked and asked.upper() not in map(str.upper, platforms)) or (
        not asked and len(set(platforms)) > 1
    ):
        raise SeveralPlatformsError(path, Counter(platforms), asked)
    return [at for at, name in enumerate(platforms) if not asked or name.upper() == asked.upper()]


def about(series: Mapping[str, list[str]], sample: Mapping[str, list[str]]) -> dict[str, str]:
    found = {name: " ".join(series.get(name, [])) for name in ("title", "summary")}
    found["accession"] = "".join(series.get("geo_accession", []))
    found["platform"] = "".join(sample.get("platform_id", [])[:1])
    found["supplements"] = " ".join(series.get("supplementary_file", []))
    found["channels"] = "".join(sample.get("channel_count", [])[:1])
    found["organism"] = "".join(sample.get("organism_ch1", [])[:1])
    return found | {"technology": "sequencing" if "library_strategy" in sample else "array"}


def characteristics(samples: list[Entity]) -> dict[str, list[str]]:
    """Each characteristic's value by sample. Cells name their own key, as rows are not aligned."""
    found: dict[str, list[str]] = {}
    for at, sample in enumerate(samples):
        pairs = [("title", value) for value in sample.get("title", [])]
        files = [value for key in sample if "supplementary_file" in key for value in sample[key]]
        for kind, texts in (("description", sample.get("description", [])), ("file", files)):
            pairs += [(f"{ALIAS}{kind} {place}", text) for place, text in enumerate(texts)]
        for channel, suffix in (("ch1", ""), ("ch2", " (channel 2)")):
            pairs += [
                (f"source{suffix}", value) for value in sample.get(f"source_name_{channel}", [])
            ]
            for cell in sample.get(f"characteristics_{channel}", []):
                key, colon, value = cell.partition(":")
                key = key.strip().lower() if colon else "characteristics"
                pairs.append((key + suffix, value.strip() if colon else cell))
        for key, value in pairs:
            values = found.setdefault(key, [""] * len(samples))
            values[at] += f"; {value}" if values[at] else value
    return found
