"""Characteristics that are hidden in the samples' titles, as in "CurrentSmoker 12"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from entronet.core.arrays import Mask

MOST_PARTS, MOST_NUMBERS = 6, 3
WORD_BREAK = re.compile(r"[^\w+]+|_|(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[a-z]{4})(?=\d)")


def title_parts(titles: Sequence[str], what: str) -> dict[str, list[str]]:
    """Each title's value for each part, "" where it has none. The parts' names start with `what`.

    A part is a set of words of which no title has two, or a number.
    """
    words = [[word.lower() for word in WORD_BREAK.split(title) if word] for title in titles]
    parts = {}
    for family in list(_families(words))[:MOST_PARTS]:
        phrases = {_phrase(word, words): has for word, has in family.items()}
        rest = "" if np.any(list(family.values()), axis=0).mean() > 0.9 else "other"
        name = " / ".join(list(phrases)[:3]) + (" / ..." if len(phrases) > 3 else "")
        parts[f"{what} ({name})"] = np.select(list(phrases.values()), list(phrases), rest).tolist()
    numbers = [re.findall(r"\d+", title) for title in titles]
    count = Counter(map(len, numbers)).most_common(1)[0][0]
    for at in range(min(count, MOST_NUMBERS)):
        name = f"{what} (number {at + 1})" if count > 1 else f"{what} (number)"
        parts[name] = [own[at] if len(own) == count else "" for own in numbers]
    return parts


def trait_in_words(name: str, *, quoted: bool = False) -> str:
    """A characteristic's own name, or what the part of the titles that stands in for one is.

    If `quoted`, the user's words stand in quotes, as a sentence needs.
    """
    shown = repr if quoted else str
    if not (part := re.fullmatch(r"(title|sample name) \((.+)\)", name)):
        return shown(name)
    if re.fullmatch(r"number( \d)?", part[2]):
        return f"{'the number' if part[2] == 'number' else part[2]} in the {part[1]}s"
    return f"{shown(part[2])} in the {part[1]}s"


def _families(words: list[list[str]]) -> Iterator[dict[str, Mask]]:
    """Words that exclude one another, each with the titles that have it. Common ones come first."""
    counts = Counter(word for own in words for word in dict.fromkeys(own) if not word.isdigit())
    left = {
        word: np.array([word in own for own in words])
        for word, count in counts.most_common(200)
        if 2 <= count <= len(words) - 2
    }
    while left:
        family, covered = {}, np.zeros(len(words), bool)
        for word in list(left):
            if not (left[word] & covered).any():
                family[word] = left.pop(word)
                covered |= family[word]
        if covered.mean() >= 0.2:
            yield family


def _phrase(word: str, words: list[list[str]]) -> str:
    """The word, with the next if that is always the same: "never smoker"."""
    following = {" ".join(own[own.index(word) :][:2]) for own in words if word in own}
    return following.pop() if len(following) == 1 else word
