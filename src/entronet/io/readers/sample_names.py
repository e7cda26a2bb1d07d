"""Find a matrix's samples in a list whose names R, a path or a suffix has changed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from entronet.core.files import stem

FILE_ENDINGS = re.compile(
    r"(?i)([._-]?Aligned|[._-](bam|sam|cram|sorted|sort|sortedbycoord|out|dedup|markdup|fastq|fq|cel|gz))+$"
)


def _words(name: str) -> tuple[str, ...]:
    """Without punctuation, and the X that R puts before a digit."""
    parted = re.sub(r"^X(?=[\d._])|(?=Aligned|ReadsPerGene)", " ", name)  # STAR adds those
    return tuple(re.findall(r"[^\W_]+", parted.casefold()))


def _of_file(name: str) -> tuple[str, ...]:
    return _words(FILE_ENDINGS.sub("", stem(re.sub(r".*[/\\]", "", name))))


SPELLINGS: tuple[Callable[[str], Hashable], ...] = (
    str,
    str.casefold,
    lambda name: re.sub(r"^x(?=[\d._])", "", re.sub(r"[^\w.]", ".", name.casefold())),
    _words,
    _of_file,
)


def find_samples(samples: Sequence[str], listed: Sequence[str]) -> list[str | None]:
    """The listed name of each sample. A looser spelling counts only where one name alone fits."""
    found: dict[str, str] = {}
    free = [name for name in dict.fromkeys(listed) if name]
    left = list(dict.fromkeys(samples))
    for spell in SPELLINGS:
        theirs, ours = list(map(spell, free)), list(map(spell, left))
        in_list, in_matrix = Counter(theirs), Counter(ours)
        lookup = dict(zip(theirs, free, strict=True))
        for name, spelt in zip(left, ours, strict=True):
            if spelt and in_list[spelt] == in_matrix[spelt] == 1:
                found[name] = lookup[spelt]
        taken = set(found.values())
        free, left = [n for n in free if n not in taken], [n for n in left if n not in found]
        if not free or not left:
            break
    if len(found) < len(left):  # else the names are alike, and those that are left are others
        found |= _within(left, free)
        reverse = _within(free, [name for name in left if name not in found])
        times = Counter(reverse.values())
        found |= {sample: name for name, sample in reverse.items() if times[sample] == 1}
    return [found.get(name) for name in samples]


def _within(longer: Sequence[str], shorter: Sequence[str]) -> dict[str, str]:
    """For each longer name the one shorter name that makes up most of its words in a row."""
    by_words = defaultdict(list)
    for name in shorter:
        if not re.fullmatch(r"\d{0,2}", "".join(words := _of_file(name))):  # a replicate's number
            by_words[words].append(name)
    sizes = sorted({len(words) for words in by_words}, reverse=True)
    parts = {
        name: [run for size in sizes for run in _runs(_words(name), size) if run in by_words]
        for name in longer
    }
    times = Counter(run for runs in parts.values() for run in runs)
    found = {}
    for name, runs in parts.items():
        telling = [run for run in runs if times[run] <= max(len(longer) / 2, 1)]
        longest = [
            short for run in telling if len(run) == len(telling[0]) for short in by_words[run]
        ]
        if len(longest) == 1:
            found[name] = longest[0]
    return found


def _runs(words: tuple[str, ...], size: int) -> set[tuple[str, ...]]:
    return {words[at : at + size] for at in range(len(words) - size + 1)}
