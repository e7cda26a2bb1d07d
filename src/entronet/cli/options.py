"""The options that several commands share."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from entronet.core.errors import InputError

if TYPE_CHECKING:
    from entronet.settings.model import Settings

DEFAULT_CONFIG = Path("config/config.yaml")
SOURCE = "A GSE or GDS accession, a file, or a folder of counts or cells."
_REPEATED = "source", "annotation", "sheet", "platform"


def option(help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, show_default=False, **more)


def _group(title: str) -> Callable[..., Any]:
    """Makes the options of one part of the help, from the word for the value and the text."""
    return lambda value, *rest, **more: option(*rest, metavar=value, rich_help_panel=title, **more)


question, reading = _group("The question"), _group("Reading the data")
choosing, running = _group("Choosing and correcting"), _group("Running")
experiments = _group("Time courses and perturbations")

Annotation = Annotated[
    list[str] | None, reading("FILE|GPL|none", "A platform table, to turn probes into genes.")
]
Sheet = Annotated[list[str] | None, reading("FILE|GSE", "The samples' characteristics.")]
Platform = Annotated[list[str] | None, reading("GPL", "One of a series' several platforms.")]
Organism = Annotated[str | None, reading("NAME", "auto, human, mouse, or none to rename no gene.")]
Transpose = Annotated[bool | None, reading(None, "Whether samples are in rows.")]
GeneColumn = Annotated[str | None, reading("COLUMN", "The column that names the rows.")]
Measure = Annotated[str | None, reading("NAME", "One of several measures or layers, such as tpm.")]
Worksheet = Annotated[str | None, reading("NAME", "One of a workbook's several sheets.")]
Config = Annotated[Path | None, running("FILE", f"Without SOURCE, default: {DEFAULT_CONFIG}.")]
Changes = Annotated[
    list[str] | None, running("NAME=VALUE", "Change a setting. May be repeated.", "--set")
]
Out = Annotated[Path, running("FOLDER", "Where results/, cache/ and logs/ go. Default: here.")]
Cores = Annotated[int | None, running("N", "Default: all. With --slurm, CPUs a job: 1.", min=1)]
Slurm = Annotated[bool, running(None, "Send the large jobs to a SLURM cluster.", "--slurm")]


def of_dataset(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that are settings of a dataset. One not given is None."""
    from entronet.settings.source import Source

    own = {name: value for name, value in arguments.items() if name in Source.model_fields}
    return {name: None if value == [] else value for name, value in own.items()}


def settings_from(
    config: Path | None, changes: list[str] | None, name: str | None, **dataset: Any
) -> "Settings":
    """The config, with the dataset on the command line in place of its own."""
    from entronet.settings.loading import (
        load_settings,
        parse_changes,
        read_config,
        relocated,
    )
    from entronet.settings.names import dataset_name

    if dataset["source"] is None:
        if given := [key for key, value in dataset.items() if value is not None]:
            raise InputError(
                f"--{given[0].replace('_', '-')} goes with a SOURCE, or in a config's dataset."
            )
        config = config or (DEFAULT_CONFIG if DEFAULT_CONFIG.is_file() else None)
    content = dict(read_config(config)) if config else {}
    if dataset["source"] is not None:
        own = _with_cohorts(dataset)
        if "cohorts" in own and name is None:
            raise InputError("Several sources are joined into one result. Name it with --name.")
        content["datasets"] = {name or dataset_name(own["source"]): own}
    settings = relocated(load_settings(content, parse_changes(changes or [])), config)
    if name is None or dataset["source"] is not None:
        return settings
    several = len(settings.datasets) > 1
    renamed = {f"{name}-{own}" if several else name: s for own, s in settings.datasets.items()}
    return load_settings(dict(settings) | {"datasets": renamed})


def _with_cohorts(dataset: dict[str, Any]) -> dict[str, Any]:
    """An option that may be repeated is given once for all sources, or once for each."""
    from entronet.settings.names import cohort_names

    repeated = {key: dataset[key] for key in _REPEATED if isinstance(dataset.get(key), list)}
    sources = repeated.get("source", [dataset["source"]])
    for key, values in repeated.items():
        if len(values) not in (1, len(sources)):
            raise InputError(f"Give --{key} once, or once for each SOURCE, in their order.")
    own = {key: values for key, values in repeated.items() if len(values) > 1}
    shared = {key: value for key, value in dataset.items() if key not in repeated}
    shared |= {key: values[0] for key, values in repeated.items() if key not in own}
    if not own:
        return shared
    cohorts = {
        name: {key: values[at] or None for key, values in own.items()}
        for at, name in enumerate(cohort_names(sources))
    }
    return shared | {"cohorts": cohorts}
