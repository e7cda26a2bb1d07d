"""How a stage is declared. docs/architecture.md shows one.

Planning imports every module that declares a stage. So those modules import Numba, Arrow and other
large libraries only inside their functions.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import NoneType
from typing import Any, TypeVar, get_args, get_origin

from entronet.core.size import Cost, Size
from entronet.core.store import save

Scope = Mapping[str, Any]
"""The settings of one result by dotted name, and what tells its variants apart, as `criterion`."""
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Parent:
    """An earlier stage's output, which a stage takes in some role."""

    stage: str
    output: str | None = None  # by default its first
    field: str | None = None  # of the record, if the rest is not needed
    variants: Callable[[Scope], Iterable[Scope]] = lambda scope: [{}]
    """The changes to the scope under which the parent is run: once for each."""


@dataclass(frozen=True)
class Output:
    """A file or folder of a stage. Its name may hold `{chunk}`, `{chunks}` or a setting."""

    file: str
    write: Callable[[Any, Path], None] = save
    place: str | None = None
    """The folder of a result to which it is copied, "" for the top. None keeps it in the cache."""
    holds: Sequence[str] = ()
    """The files of a folder that is unpacked into the result."""

    def place_of(self, name: str) -> str:
        """The path in a result of the file or folder with this name."""
        return f"{self.place or '.'}/{'' if self.holds else name}"


@dataclass(frozen=True)
class History:
    """How a stage's inputs were made."""

    versions: Mapping[str, str] = field(default_factory=dict)  # by library
    usage: Mapping[str, list[dict[str, float]]] = field(default_factory=dict)  # each stage's jobs


@dataclass(frozen=True)
class Stage:
    """A function, and all that is needed to run it in memory, in a job or on a cluster.

    The function's parameters are its parents' roles and the last parts of its settings' names. A
    role is `Iterable` if it takes several chunks or variants, and optional if its parent may be
    switched off. The function may also ask for `files`, `threads`, `chunk`, `chunks`, `hold` and
    `history`. All outputs are written from what it returns, or each from its field of a NamedTuple.
    """

    function: Callable[..., Any]
    outputs: Mapping[str, Output]
    parents: Mapping[str, Parent] = field(default_factory=dict)
    settings: Sequence[str] = ()
    files: Sequence[str] = ()
    """The roles of the user's files that it reads. Without any of them it is not run."""
    when: Callable[[Scope], object] = lambda scope: True
    replaces: str | None = None
    """A stage whose place it takes as a parent, wherever it is switched on."""
    cost: Callable[[Size, Scope], Cost] = lambda size, scope: Cost()
    chunked: bool = False
    on_cluster: bool = False
    """Whether its jobs are sent to a cluster however small they are, as chunks always are."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    def output_of(self, parent: Parent) -> str:
        return parent.output or next(iter(self.outputs))

    def takes_many(self, role: str) -> bool:
        return get_origin(self.parameters[role].annotation) is Iterable

    def check_count(self, role: str, count: int) -> None:
        """Raise an error if a role has no value where it needs one, or several for one place."""
        is_optional = NoneType in get_args(self.parameters[role].annotation)
        if not (count == 1 or self.takes_many(role) or (count == 0 and is_optional)):
            raise TypeError(f"The stage {self.name} takes one {role!r}, but there are {count}.")

    def call(
        self, inputs: Mapping[str, Iterable[Any]], settings: Scope, **offered: Any
    ) -> dict[str, Any]:
        """The value of each output. `offered` are the arguments that the function may ask for."""
        arguments = {name: value for name, value in offered.items() if name in self.parameters}
        for role, values in inputs.items():
            arguments[role] = iter(values) if self.takes_many(role) else next(iter(values), None)
        for name, value in settings.items():
            if short_name(name) in self.parameters:
                arguments[short_name(name)] = value
            else:
                arguments.setdefault("scope", {})[name] = value
        value = self.function(**arguments)
        return value._asdict() if hasattr(value, "_asdict") else dict.fromkeys(self.outputs, value)


STAGES: dict[str, Stage] = {}
"""Those whose modules have been imported. A stage names its parents, and need not import them."""


def stage(**declaration: Any) -> Callable[[Function], Function]:
    """Declare a function as the stage of its name. The arguments are the fields of `Stage`."""

    def declare(function: Function) -> Function:
        STAGES[function.__name__] = Stage(function, **declaration)
        return function

    return declare


def short_name(setting: str) -> str:
    """`network.fdr` is the parameter `fdr`."""
    return setting.rpartition(".")[2]


def settings_between(first: str, last: str) -> list[str]:
    """The settings of `last`, and of the declared stages on which it rests back to `first`."""
    if last not in STAGES or first in (last, STAGES[last].replaces):
        return []
    earlier = (settings_between(first, parent.stage) for parent in STAGES[last].parents.values())
    return sorted({*STAGES[last].settings}.union(*earlier))
