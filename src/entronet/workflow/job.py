"""What a rule hands to its script."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from entronet.errors import InputError

ERROR = "entronet: "
"""Starts each line of a message for the user, which `entronet run` picks from Snakemake's."""


@dataclass(frozen=True)
class Job:
    inputs: dict[str, list[str]]
    outputs: dict[str, list[str]]
    settings: dict[str, Any]
    threads: int
    chunk: int
    chunks: int

    def input(self, name: str) -> Path:
        return self.each_input(name)[0]

    def each_input(self, name: str) -> list[Path]:
        return [Path(path) for path in self.inputs[name]]

    def output(self, name: str) -> Path:
        return Path(self.outputs[name][0])


@contextmanager
def job() -> Iterator[Job]:
    """The script's job. Faults that the user can mend end it with a message and no traceback."""
    try:
        yield Job(**json.loads(sys.argv[1]))
    except (InputError, OSError) as error:
        sys.exit("\n".join(ERROR + line for line in str(error).splitlines()))
