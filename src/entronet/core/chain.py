"""Follow the declarations from a stage back through its parents."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Any, Generic, TypeVar

from entronet.core.stage import STAGES, History, Parent, Scope, Stage

Made = TypeVar("Made")
UNCHANGED: Scope = {}
Outputs = Mapping[str, Any]
Hold = Callable[[Iterator[Any]], Sequence[Any]]
"""Keeps the blocks that a stage yields, in memory or on disk."""


class Chain(ABC, Generic[Made]):
    """The stages of one result. A subclass says what is made of each: a plan, or its values."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._seen: dict[str, Made | None] = {}

    @abstractmethod
    def make(self, stage: Stage, scope: Scope, parents: Mapping[str, Sequence[Made]]) -> Made:
        """Called after a stage's parents, and again for each variant that it is part of."""

    def follow(self, parent: Parent, changes: Scope = UNCHANGED) -> list[Made]:
        """What is made of each variant of a stage, unless it is switched off."""
        variants = parent.variants({**self.scope, **changes})
        every = (self._one(parent.stage, {**changes, **variant}) for variant in variants)
        return [made for made in every if made is not None]

    def _one(self, name: str, changes: Scope) -> Made | None:
        question = json.dumps([name, changes])
        if question not in self._seen:
            self._seen[question] = self._new(name, changes)
        return self._seen[question]

    def _new(self, name: str, changes: Scope) -> Made | None:
        stage, scope = STAGES[name], {**self.scope, **changes}
        stage = next((s for s in STAGES.values() if s.replaces == name and s.when(scope)), stage)
        if not stage.when(scope) or (stage.files and not files_of(stage, scope)):
            return None
        parents = {role: self.follow(parent, changes) for role, parent in stage.parents.items()}
        for role, made in parents.items():
            stage.check_count(role, len(made))
        return self.make(stage, scope, parents)


def files_of(stage: Stage, scope: Scope) -> dict[str, str]:
    """The paths of the user's files that a stage reads. A role's second file is `ROLE_2`."""
    files = scope.get("files", {})
    return {role: files[role] for role in files if role.rstrip("_0123456789") in stage.files}


class InMemory(Chain[Outputs]):
    """Runs stages in this process, each once, when their values are first asked for.

    `given` has values that stand in for some stages' first outputs, or functions from a
    scope to such values.
    """

    def __init__(
        self,
        scope: Scope,
        given: Mapping[str, Any],
        threads: int = 1,
        hold: Hold = list,
    ) -> None:
        super().__init__(scope)
        self.threads, self.hold = threads, hold
        self._given = given
        self._wrapped: dict[int, Outputs] = {}
        self._computed: dict[str, Outputs] = {}
        self._history = History()

    def under(self, changes: Scope, history: History) -> "InMemory":
        """The same stages with more in their scope. What has been computed is not again."""
        changed = copy(self)
        changed.scope, changed._history = {**self.scope, **changes}, history
        changed._seen, changed._computed = {}, dict(self._computed)
        return changed

    def made(self) -> Iterator[tuple[Stage, Scope, Outputs]]:
        """Each stage that was followed, with its scope and its outputs."""
        for question, outputs in self._seen.items():
            name, changes = json.loads(question)
            if outputs is not None:
                yield STAGES[name], {**self.scope, **changes}, outputs

    def each(self, parent: Parent, changes: Scope = UNCHANGED) -> list[Any]:
        """An output's value in each variant."""
        return [_value(parent, outputs) for outputs in self.follow(parent, changes)]

    def one(self, name: str, changes: Scope = UNCHANGED) -> Any:
        """A stage's first output, or None if it is switched off."""
        return next(iter(self.each(Parent(name), changes)), None)

    def make(self, stage: Stage, scope: Scope, parents: Mapping[str, Sequence[Outputs]]) -> Outputs:
        settings, files = {name: scope[name] for name in stage.settings}, files_of(stage, scope)
        sources = [list(map(id, made)) for made in parents.values()]
        work = json.dumps([stage.name, settings, files, sources])
        if work not in self._computed:
            inputs = {
                role: [_value(stage.parents[role], outputs) for outputs in made]
                for role, made in parents.items()
            }
            paths = {role: Path(path) for role, path in files.items()}
            offered = {"files": paths, "threads": self.threads, "hold": self.hold}
            values = stage.call(
                inputs, settings, chunk=0, chunks=1, history=self._history, **offered
            )
            self._computed[work] = {
                name: self.hold(value) if isinstance(value, Iterator) else value
                for name, value in values.items()
            }
        return self._computed[work]

    def _new(self, name: str, changes: Scope) -> Outputs | None:
        if name not in self._given:
            return super()._new(name, changes)
        value = self._given[name]
        value = value({**self.scope, **changes}) if callable(value) else value
        return None if value is None else self._wrapped.setdefault(id(value), {"": value})


def _value(parent: Parent, outputs: Outputs) -> Any:
    value = outputs[parent.output] if parent.output else next(iter(outputs.values()))
    return getattr(value, parent.field) if parent.field else value
