"""Which code a module runs: the package's files that it imports, and the libraries."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from entronet.core.files import PACKAGE, checksum, text_digest

# Parsing the package would take as long as a whole run that has nothing to do. Formatted code lets
# a pattern find the imports, and a test compares them with what each job really loads.
_IMPORT = re.compile(r"^ *(?:import ([\w.]+)|from ([\w.]+) import (\([^)]*\)|.+))", re.M)
_FOR_TYPES_ALONE = re.compile(r"^if TYPE_CHECKING:\n(?: .*\n|\n)*", re.M)
_LOADS_ITS_MODULES = 'import_module(f"{__name__}.'


def code_of(module: Path) -> tuple[list[Path], list[str]]:
    """The files and libraries that a module imports, in functions too, and all that those do.

    A package brings its templates and tables with it.
    """
    files: set[Path] = set()
    libraries: set[str] = set()
    waiting = {module}
    while waiting:
        files |= waiting
        found = [_needs(file) for file in waiting if file.suffix == ".py"]
        libraries.update(*(theirs for _, theirs in found))
        waiting = {file for ours, _ in found for file in ours} - files
    return sorted(files - {module}, key=str), sorted(libraries)


def code_digest(module: Path) -> str:
    """Of a module and the files that it imports, wherever they are installed."""
    return text_digest(" ".join(map(_checksum, [module, *code_of(module)[0]])))


@cache
def source_of(module: Path) -> str:
    return module.read_text(encoding="utf-8")


_checksum = cache(checksum)


@cache
def _needs(module: Path) -> tuple[set[Path], set[str]]:
    source = _FOR_TYPES_ALONE.sub("", source_of(module))
    files, libraries = set(_data(module.parent) if module.name == "__init__.py" else ()), set()
    if _LOADS_ITS_MODULES in source:
        files.update(module.parent.glob("*.py"))
    for whole, origin, names in _IMPORT.findall(source):
        name = whole or origin
        if name.partition(".")[0] == PACKAGE.name:
            for inner in ["", *re.findall(r"\w+", names)]:
                files.update(_modules(f"{name}.{inner}".rstrip(".")))
        elif name.partition(".")[0] not in sys.stdlib_module_names:
            libraries.add(name)
    return files, libraries


@cache
def _modules(name: str) -> tuple[Path, ...]:
    """The file of a dotted name, if it is a module, and those of the packages above it."""
    above = _modules(name.rpartition(".")[0]) if "." in name else ()
    if above and above[-1].name != "__init__.py":
        return above
    path = PACKAGE.parent.joinpath(*name.split("."))
    return *above, *filter(Path.is_file, (path / "__init__.py", path.with_suffix(".py")))


def _data(folder: Path) -> Iterator[Path]:
    """The files that are neither code nor another package's."""
    for path in folder.glob("[!._]*"):
        if not path.is_dir():
            yield from [path] if path.suffix != ".py" else []
        elif not (path / "__init__.py").exists() and folder != PACKAGE:
            yield from _data(path)
