"""Where the stages are: their declarations, their scripts, and the code that each runs."""

import re
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path
from platform import python_version

from entronet.core.code import code_digest, code_of, source_of
from entronet.core.files import PACKAGE, text_digest
from entronet.core.stage import STAGES, Stage

# A wheel carries the Snakefile, rules and scripts inside the package. A checkout has them on top.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parent.parent
SCRIPTS = PIPELINE / "scripts"


@cache
def all_stages() -> Mapping[str, Stage]:
    """The stages that have a script. A script imports its stage's module."""
    for script in sorted(SCRIPTS.glob("*.py")):
        for module in re.findall(r"^from (\S+) import", source_of(script), re.M):
            import_module(module)
    return STAGES


@cache
def code_key(stage: str) -> str:
    """A digest of all that a stage's script imports, with Python's and libraries' versions."""
    script = script_of(stage)
    versions = {library: library_version(library) for library in code_of(script)[1]}
    return text_digest(f"{code_digest(script)} {python_version()} {versions}")


def script_of(stage: str) -> Path:
    return SCRIPTS / f"{stage}.py"


@cache
def library_version(module: str) -> str | None:
    """Of the distribution that has the name of a module, or of a package above it."""
    for distribution in distributions(name=module):
        return distribution.version
    return library_version(module.rpartition(".")[0]) if "." in module else None
