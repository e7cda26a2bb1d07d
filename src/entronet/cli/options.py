"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from entronet.core.errors import InputError

if TYPE_CHECKING:
    from entronet.settings.model import Settings

DEFAULT_CONFIG = Path("config/config.yaml")
SOURCE = "A GSE or GDS accession, a file, or a folder of counts."


def option(help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, show_default=False, **more)


Out = Annotated[Path, option("Where results/, cache/ and logs/ go. Default: here.")]
Cores = Annotated[int | None, option("Default: all. With --slurm, CPUs a job: 1.", min=1)]
Slurm = Annotated[bool, option("Send the large jobs to a SLURM cluster.", "--slurm")]
Annotation = Annotated[
    str | None, option("A platform table or GPL, to turn probes into genes, or none.")
]
Regulators = Annotated[Path | None, option("A list of regulators, one a line.")]
Platform = Annotated[str | None, option("One of a series' several platforms.", metavar="GPL")]
Sheet = Annotated[str | None, option("The samples' characteristics: a table or a GEO series.")]
Transpose = Annotated[bool | None, option("Whether samples are in rows.")]
Config = Annotated[Path | None, option(f"Without SOURCE, default: {DEFAULT_CONFIG}.")]
Changes = Annotated[
    list[str] | None, option("Change a setting. May be repeated.", "--set", metavar="NAME=VALUE")
]


def settings_from(
    config: Path | None, changes: list[str] | None, name: str | None, **dataset: Any
) -> "Settings":
    """The config, with the dataset on the command line in place of its own."""
    from entronet.settings.loading import (
        dataset_name,
        load_settings,
        parse_changes,
        read_config,
        relocated,
    )

    if dataset["source"] is None:
        if given := [key for key, value in dataset.items() if value is not None]:
            raise InputError(
                f"--{given[0].replace('_', '-')} goes with a SOURCE, or in a config's dataset."
            )
        config = config or (DEFAULT_CONFIG if DEFAULT_CONFIG.is_file() else None)
    content = dict(read_config(config)) if config else {}
    if dataset["source"] is not None:
        content["datasets"] = {name or dataset_name(dataset["source"]): dataset}
    settings = relocated(load_settings(content, parse_changes(changes or [])), config)
    if name is None or dataset["source"] is not None:
        return settings
    several = len(settings.datasets) > 1
    renamed = {f"{name}-{own}" if several else name: s for own, s in settings.datasets.items()}
    return load_settings(dict(settings) | {"datasets": renamed})
