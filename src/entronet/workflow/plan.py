"""From settings to a plan: fetch and read each dataset, and plan each of its results."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

from entronet.analysis.groups import group_members
from entronet.core.chain import files_of
from entronet.core.errors import MIN_SAMPLES, InputError, a_few, counted
from entronet.core.files import file_digest
from entronet.core.size import Size
from entronet.core.stage import Parent
from entronet.io.fetch import locate
from entronet.io.read import Outline
from entronet.settings.model import Settings
from entronet.settings.source import Source
from entronet.workflow.planner import Planner, last_stages
from entronet.workflow.reading import chosen_samples, group_sizes, read_now
from entronet.workflow.results import check_dataset, check_place
from entronet.workflow.stages import all_stages
from entronet.workflow.tasks import Plan


def make_plan(settings: Settings, folder: Path = Path(), *, is_named: bool = True) -> Plan:
    """Download and read what is not yet in `folder`'s cache, and lay out the other stages.

    Only under a name that the user gave may a result replace that of another dataset.
    """
    plan = Plan(settings.slurm.model_dump())
    for name, source in settings.datasets.items():
        _add_dataset(plan, settings, folder, name, source)
    inputs = [Path(path) for task in plan.tasks.values() for path in task.files.values()]
    for result, key in plan.results.items():
        check_place(folder / "results" / result, inputs)
        if not is_named:
            check_dataset(folder / "results" / result, plan.tasks[key].settings["provenance"])
    return plan


def plan_study(topic: str, seed: int, folder: Path = Path()) -> Plan:
    """The plan of one study."""
    plan, result = Plan(), f"studies/{topic}"
    check_place(folder / "results" / result)
    planner = Planner(plan, {"study": topic, "seed": seed})
    plan.results[result] = planner.publish(["study_page"], {"settings": {"seed": seed}}).key
    return plan


@dataclass(frozen=True)
class _Part:
    """A dataset, or one of its cohorts, once it has been read."""

    scope: dict[str, Any]
    pins: dict[str, str]
    contents: dict[str, str]
    outline: Outline
    groups: dict[str, int]

    def size(self, group: str, most_variable: int | None = None) -> Size:
        found = self.outline
        genes = min(found.genes, (most_variable or found.genes) + (found.regulators or 0))
        sources = min(found.regulators or genes, genes)
        return Size(found.rows, genes, sources, self.groups[group], found.is_uneven)


def _read_part(plan: Plan, settings: Settings, folder: Path, name: str, source: Source) -> _Part:
    paths = locate(source, settings.geo)
    inputs = {role: {"file": p.name, "sha256": file_digest(p)} for role, p in paths.items()}
    pins = {each["file"]: each["sha256"] for each in inputs.values()}
    _check_pins(source.sha256, pins)
    files = {role: str(path) for role, path in paths.items()}
    scope = settings.scope(source) | {"files": files, "inputs": inputs}
    (read,) = Planner(plan, scope).follow(Parent("read"))
    outline, checksum, notes = read_now(read, folder)
    plan.notes.extend(notes)
    groups = {}
    for group, samples in group_sizes(outline, source).items():
        if not source.split_by or (group and samples >= MIN_SAMPLES):
            groups[group] = samples
        elif samples:
            where = f"the group {group}, which is too small" if group else "no group"
            plan.notes.append(f"{name}: left out {counted(samples, 'sample')} in {where}.")
    return _Part(scope, pins, {read.key: checksum}, outline, groups)


def _add_dataset(plan: Plan, settings: Settings, folder: Path, name: str, source: Source) -> None:
    parts = {
        cohort: _read_part(plan, settings, folder, cohort or name, part)
        for cohort, part in source.parts.items()
    }
    if source.contrast and not source.cohorts:  # a fault shows now, not after the long stages
        group_members(chosen_samples(parts[""].outline, source), source.contrast)
    contents = {key: sum_ for part in parts.values() for key, sum_ in part.contents.items()}
    scope = _joint_scope(settings, source, parts) if source.cohorts else parts[""].scope
    analysis = settings.analysis
    remake = {"datasets": {name: _pinned(source, parts)}} | analysis
    provenance = {"settings": remake, "inputs": scope["inputs"]}
    for group in dict.fromkeys(group for part in parts.values() for group in part.groups):
        result = f"{name}-{group}" if group else name
        if result.casefold() in map(str.casefold, plan.results):
            raise InputError(f"Two results would be called {result}. Rename a dataset.")
        members = {cohort: part for cohort, part in parts.items() if group in part.groups}
        sizes = [part.size(group, settings.filter.most_variable) for part in members.values()]
        own: dict[str, Any] = {"group": group, "name": result, "size": _together(sizes)}
        if source.cohorts:
            own["cohort_names"] = list(members)
            own["cohorts"] = [
                part.scope | {"group": group, "size": astuple(part.size(group))}
                for part in members.values()
            ]
        planner = Planner(plan, scope | own | {"settings": analysis}, contents)
        plan.results[result] = planner.publish(last_stages(), provenance).key


def _together(sizes: Sequence[Size]) -> tuple[Any, ...]:
    """Cohorts mostly have the same genes, and those that they lack take nulls of their own."""
    largest = Size(*map(max, zip(*map(astuple, sizes), strict=True)))
    is_uneven = len(sizes) > 1 or largest.is_uneven
    return astuple(replace(largest, samples=sum(s.samples for s in sizes), is_uneven=is_uneven))


def _joint_scope(settings: Settings, source: Source, parts: Mapping[str, _Part]) -> dict[str, Any]:
    """The files that the cohorts are read from are theirs. Others, as a gold standard, are its."""
    first = next(iter(parts.values())).scope
    read = files_of(all_stages()["read"], first)
    files = {role: path for role, path in first["files"].items() if role not in read}
    inputs = {role: first["inputs"][role] for role in files} | {
        f"{role} of {cohort}": each
        for cohort, part in parts.items()
        for role, each in part.scope["inputs"].items()
        if role not in files
    }
    _check_pins(source.sha256, _shared_pins(source, parts))
    return settings.scope(source) | {"files": files, "inputs": inputs}


def _pinned(source: Source, parts: Mapping[str, _Part]) -> dict[str, Any]:
    """A dataset's settings with its files' checksums, from which its result can be made again."""
    dump = source.model_dump(mode="json", exclude_defaults=True)
    if not source.cohorts:
        return dump | {"sha256": parts[""].pins}
    cohorts = {
        name: own.model_dump(mode="json", exclude_unset=True) | {"sha256": parts[name].pins}
        for name, own in source.cohorts.items()
    }
    return dump | {"cohorts": cohorts, "sha256": _shared_pins(source, parts)}


def _shared_pins(source: Source, parts: Mapping[str, _Part]) -> dict[str, str]:
    """Of the files that a dataset names for all its cohorts."""
    return {
        part.scope["inputs"][role]["file"]: part.scope["inputs"][role]["sha256"]
        for part in parts.values()
        for role, path in part.scope["files"].items()
        if path == source.places.get(role)
    }


def _check_pins(pinned: Mapping[str, str], found: Mapping[str, str]) -> None:
    for name, digest in pinned.items():
        if name not in found:
            raise InputError(f"A checksum is pinned for {name}, but the files are {a_few(found)}.")
        if found[name] != digest.strip().lower():
            raise InputError(f"{name} is not the pinned file: its SHA-256 is {found[name]}.")
