"""Read the samples' times, and put the samples of each time course in order."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.core.characteristics import labels_of
from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, a_few
from entronet.prepare.samples import characteristic

Course = list[Integers]
"""The samples at each of a course's times, the earliest first."""

TIME = re.compile(
    r"(?P<before>[^\W\d_]*)[\s_:=]*(?P<number>[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d\d?)?)"
    r"[\s_]*(?P<after>[^\W\d_]*)(?P<rest>\.?(\s\D*)?)"
)
BEFORE = re.compile(r"\W*(before|prior|pre(\b|_|treat|dos|op|inf|inj|vac|stim|surg|nat|part))")
"""The word after a time that is counted backwards."""
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-[0-3]\d")
HOURS = {
    "s|secs?|seconds?": 1 / 3600,
    "mins?|minutes?": 1 / 60,
    "h|hrs?|hours?|hp[it]": 1,
    "d|days?|dp[it]": 24,
    "w|wks?|weeks?": 168,
    "mos?|months?": 730.5,
    "y|yrs?|years?": 8766,
}


def time_courses(
    dataset: Dataset, time: str | None, series: str | None, unit: str | None
) -> list[Course]:
    """The courses of the samples that have a time, and a series if series are declared.

    Without `series`, each `unit` is a course if most were sampled at several times.
    """
    if not time:
        return []
    if dataset.cohort is not None:  # each has its own courses, whatever they are called
        cohort = np.array(dataset.characteristics["cohort"])
        parts = (np.flatnonzero(cohort == name) for name in dict.fromkeys(cohort))
        alone = replace(dataset, values=dataset.values[:0], cohort=None)
        return [
            [part[members] for members in course]
            for part in parts
            for course in time_courses(alone.of_samples(part, ""), time, series, unit)
        ]
    times = times_of(characteristic(dataset, time), time)
    if series:
        return _courses(times, labels_of(characteristic(dataset, series)))
    of_units = _courses(times, labels_of(characteristic(dataset, unit))) if unit else []
    if 2 * sum(len(course) > 1 for course in of_units) > len(of_units):
        return of_units
    return _courses(times, ["all"] * len(times))


def _courses(times: Floats, series: Sequence[str]) -> list[Course]:
    members: dict[str, dict[float, list[int]]] = {}
    for sample, (name, time) in enumerate(zip(series, times.tolist(), strict=True)):
        if name and not np.isnan(time):
            members.setdefault(name, {}).setdefault(time, []).append(sample)
    by_name = (members[name] for name in sorted(members))
    return [[np.array(at[time]) for time in sorted(at)] for at in by_name]


def times_of(values: Sequence[str], name: str) -> Floats:
    """Numbers in the order of dates, or of times such as 30 min or day 3. NaN where empty."""
    labels = [label.casefold().replace("\N{MINUS SIGN}", "-") for label in labels_of(values)]
    distinct = [label for label in dict.fromkeys(labels) if label]
    if all(map(DATE.fullmatch, distinct)):
        return np.array([label.replace("-", "") or "nan" for label in labels], float)
    found = {label: TIME.fullmatch("0" if label == "baseline" else label) for label in distinct}
    if unread := [label for label, match in found.items() if not match]:
        raise InputError(
            f"{name!r} should hold times, such as 0, 30 min or day 2, but has {a_few(unread)}. "
            "Give the times with --sheet, and leave the cell empty where a sample has none."
        )
    _check_separators([match["number"] for match in found.values() if match], name)
    _check_hyphens([match for match in found.values() if match], name)
    read = {label: _amount(match) for label, match in found.items() if match}
    units = {unit: label for label, (number, unit) in read.items() if number}
    factors = {unit: _hours(unit) if len(units) > 1 else 1 for unit in units}
    if np.isnan(list(factors.values())).any():
        raise InputError(
            f"The times in {name!r} cannot be put in order, as their units differ: "
            f"{a_few(units.values())}. Give each a unit such as min, h or d, or give none."
        )
    times = {
        label: round(number * factors.get(unit, 0), 9) for label, (number, unit) in read.items()
    }
    return np.array([times.get(label, np.nan) for label in labels], float)


def _check_separators(numbers: Sequence[str], name: str) -> None:
    """1,200 is 1.2 only beside decimal commas, and 1.200 is 1.2 only where there are none."""
    unclear = [number for number in numbers if GROUPED.fullmatch(number)]
    has_commas = any("," in number for number in numbers if number not in unclear)
    if mixed := [number for number in unclear if ("," in number) != has_commas]:
        raise InputError(
            f"The times in {name!r} have {a_few(mixed)}, where the mark could part thousands or "
            "decimals. Write thousands without one, and decimals with a point."
        )


def _check_hyphens(times: Sequence[re.Match[str]], name: str) -> None:
    """D-7 is a week before D0 only beside later times. Otherwise the course might run backwards."""
    dashed = [time[0] for time in times if re.match(r"[^\W\d_]+-", time[0])]
    if len(dashed) > 1 and all(_amount(time)[0] <= 0 for time in times):
        raise InputError(
            f"The times in {name!r} have {a_few(dashed)}, where the dash could be a hyphen or a "
            "minus. Write them as in 'day 2' or '-2 days'."
        )


def _amount(match: re.Match[str]) -> tuple[float, str]:
    """The number and its unit. "2 h before" is -2 h."""
    sign = -1 if BEFORE.match(match["rest"]) else 1
    return sign * float(match["number"].replace(",", ".")), match["after"] or match["before"]


def _hours(unit: str) -> float:
    return next((hours for names, hours in HOURS.items() if re.fullmatch(names, unit)), np.nan)
