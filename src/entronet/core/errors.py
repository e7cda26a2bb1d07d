"""Faults that the user can mend, and the wording they share."""

from collections.abc import Iterable
from itertools import islice

MIN_SAMPLES = 8


class InputError(ValueError):
    """A file, matrix or setting that cannot be used. The message names the cause."""


def a_few(names: Iterable[object]) -> str:
    """The first names of a list, short enough for one line of a message."""
    first = [repr(str(name)[:40]) for name in islice(names, 5)]
    return (", ".join(first[:4]) or "no names") + (" and more" if len(first) > 4 else "")


def listed(words: Iterable[str], joint: str = "and") -> str:
    """'a, b and c'."""
    *first, last = words
    return f"{', '.join(first)} {joint} {last}" if first else last


def counted(number: int, noun: str) -> str:
    """'1 gene' or '1,200 genes'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class SeveralPlatformsError(InputError):
    """The user has to choose one of a series' platforms, which must never be merged."""

    def __init__(
        self, source: object, samples: dict[str, int], asked: str | None, more: Iterable[str] = ()
    ) -> None:
        self.platforms = sorted(samples)
        listed = ", ".join(
            f"{name} ({counted(samples[name], 'sample')})" for name in self.platforms
        )
        lack = f"has no samples on {asked}, only on" if asked else "has several platforms:"
        super().__init__(
            "\n".join([f"{source} {lack} {listed}. Choose one with --platform.", *more])
        )


def unasked_annotation(error: InputError) -> InputError:
    """For a fault in the platform table that comes with an accession."""
    return InputError(
        f"{error}\nThat file only names the rows' genes. Go on without it with --annotation none, "
        "or give your own with --annotation FILE."
    )


def no_values(source: object, supplements: list[str], more: Iterable[str] = ()) -> InputError:
    """For a series whose values are not in its matrix, as is usual for RNA-seq."""
    files = ["  " + url.replace("ftp://", "https://") for url in supplements if "/" in url]
    advice = (
        f"Download its table of counts and use 'entronet run TABLE --sheet {source}'. "
        "Its supplementary files are:"
        if files
        else "It names no supplementary file."
    )
    return InputError("\n".join([" ".join([f"{source} holds no values.", *more, advice]), *files]))
