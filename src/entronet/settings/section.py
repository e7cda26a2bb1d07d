"""What the sections of the settings share: their base, and how words and paths are read."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    model_validator,
)

from entronet.settings.names import is_accession


def as_word(value: Any) -> Any:
    return value.strip().lower().replace("-", "_") if isinstance(value, str) else value


def one_of(choices: Iterable[str]) -> Any:
    def check(value: Any) -> Any:
        if not isinstance(value, str) or as_word(value) not in choices:
            raise ValueError(f"should be one of {', '.join(choices)}")
        return as_word(value)

    return BeforeValidator(check)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_means_default(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            return {name: value for name, value in data.items() if value is not None}
        return data


def as_place(value: Any) -> Any:
    """An accession in capitals, or else an absolute path, so that jobs find it from anywhere."""
    if not isinstance(value, str | os.PathLike):
        return value
    if isinstance(value, str) and is_accession(value.strip().upper()):
        return value.strip().upper()
    return str(Path(os.path.expanduser(value)).absolute())  # noqa: PTH111
