"""Take one measure a sample from a table that has several, such as counts and FPKM."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from entronet.core.errors import MIN_SAMPLES, InputError, a_few
from entronet.io.readers.columns import plain

AMOUNTS = (
    r"(raw|read|expected|est|num|norm|normali[sz]ed)?(counts?|reads)|readnum|umis?",
    r"tpm|scaled[ _.]?estimate",
    r"[fr]pkms?",
    r"[cr]pm|per[ _.]?million",
    r"(avg)?signal|intensity|expression|abundance",
)
"""What a column may hold, from the most useful for a network to the least."""
ASIDES = (
    r"(bead)?std(err|ev)|nbeads|narrays|detection|p[ _.-]?val(ue)?|conf|call|coverage|variance|var"
)
SCALED = r"norm|normali[sz]ed|vst|rlog|log2?|tmm|uq|scaled"
WEAK = r"cov|status|flags?|length|mean|min|max"
"""Measures only beside a named one: a sample may be infected with CoV."""
QUALIFIERS = (
    r"raw|read|expected|est|avg|bead|lo|hi|total|unique|gene|exon|abs|value|mirna|mapped"
    r"|posterior|uncertainty|dispersion|pme|ci|lower|upper|bound|unstranded"
)
_ANY = "|".join((*AMOUNTS, ASIDES, SCALED, WEAK, QUALIFIERS))
PHRASE = re.compile(rf"(?i)(?<![a-z])(?:{_ANY})(?:[\W_]+(?:{_ANY}))*(?![a-z])")
STRANDS = ("unstranded", "stranded_first", "stranded_second")
"""STAR's three counts, as the GDC calls them. Only all samples together show which is right."""


@dataclass(frozen=True)
class Measure:
    """The columns that hold one measure."""

    name: str
    samples: dict[int, str]
    rivals: list[str]

    @property
    def note(self) -> str:
        taken = repr(self.name) if self.name else "the columns that name no measure"
        return f"Took {taken}, and not {a_few(self.rivals)}; --measure chooses another."


def _has(words: str, phrase: str) -> bool:
    return bool(re.search(rf"(?i)(?<![a-z])({words})(?![a-z])", phrase))


def split(heading: str) -> tuple[str, str]:
    """A column's sample and measure: 'lib1_FPKM' has both, and 'lib1' and 'FPKM' one each."""
    for found in reversed(list(PHRASE.finditer(heading))):
        if _has("|".join((*AMOUNTS, ASIDES, SCALED, WEAK, "raw")), found[0]):
            before, after = heading[: found.start()], heading[found.end() :]
            parts = before.rstrip(" _.-:([/"), after.lstrip(" _.-:)]/")
            return "_".join(filter(None, parts)), found[0]
    return heading, ""


def rank(measure: str) -> tuple[int, int, int]:
    """Lower for the more useful measure. Plain columns beside others are the main ones."""
    if not measure or measure.lower() == "raw":
        return 0, 1, 0
    if _has(f"{ASIDES}|{WEAK}", measure):
        return len(AMOUNTS) + 1, 0, 0
    kinds = [at for at, words in enumerate(AMOUNTS) if _has(words, measure)]
    is_scaled = bool(re.search(f"(?i){SCALED}", measure))
    return max(kinds, default=len(AMOUNTS)), 2 * is_scaled, len(measure)


def choose_measure(
    parts: Mapping[int, tuple[str, str]], asked: str | None, path: Path
) -> Measure | None:
    """Of columns, each with its sample and measure. None if no sample has several."""
    groups: dict[str, dict[int, str]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for at, (sample, measure) in parts.items():
        groups[spellings.setdefault(plain(measure), measure)][at] = sample
    rivals = list(groups) if asked else _rivals(groups)
    if asked:
        fitting = [name for name in groups if plain(name) == plain(asked)]
        fitting = fitting or [name for name in groups if plain(asked) in plain(name)]
        if not fitting:
            has = (
                f"only {a_few(filter(None, groups))}" if any(groups) else "as its columns name none"
            )
            raise InputError(f"{path} has no measure {asked!r}, {has}.")
    elif not (fitting := rivals):
        return None
    most = max(len(groups[name]) for name in fitting)
    best = min((name for name in fitting if 2 * len(groups[name]) > most), key=rank)
    return Measure(best, groups[best], [name or "unnamed" for name in rivals if name != best])


def of_one_sample(headings: Mapping[int, str], asked: str | None, path: Path) -> Measure | None:
    """The column to take from a table too narrow for a network, whose headings are measures."""
    names = list(headings.values())
    amounts = [n for n in names if not split(n)[0] and rank(n)[0] < len(AMOUNTS)]
    if not amounts or len(set(names)) < len(names) or len(names) == 1:
        return None
    if asked:
        return choose_measure({at: ("", name) for at, name in headings.items()}, asked, path)
    if len(amounts) == 1 and len(names) >= MIN_SAMPLES:  # a summary beside the samples
        return None
    best = min(amounts, key=rank)
    taken = {at: name for at, name in headings.items() if name == best}
    return Measure(best, taken, [name for name in names if name != best])


def _rivals(groups: Mapping[str, dict[int, str]]) -> list[str]:
    """The measures that the same samples have, or that could never be read side by side."""
    samples = {name: set(map(plain, some.values())) for name, some in groups.items()}
    amounts = {name: rank(name)[0] for name in groups if _has("|".join(AMOUNTS[:3]), name)}

    def are_rivals(one: str, other: str) -> bool:
        if one in amounts and other in amounts and amounts[one] != amounts[other]:
            return True
        if not one and _has(WEAK, other):
            return False
        return 2 * len(samples[one] & samples[other]) > max(len(samples[one]), len(samples[other]))

    pairs = [(a, b) for a in groups for b in groups if a < b and are_rivals(a, b)]
    return [name for name in groups if any(name in pair for pair in pairs)]
