"""Print settings.md from the settings model: `make docs`."""

from entronet.settings.model import fields
from entronet.settings.source import Source

HEAD = """\
# Settings

Give settings in a YAML config, as in [config/config.yaml](../config/config.yaml), or with
`--set`, which overrides the config:

    entronet run --config config/config.yaml --set network.fdr=0.01 --set discretize.bins=5

Paths are relative to the folder you run in. All datasets of a config share its other settings.
A source named on the command line replaces the config's datasets.

| Setting | Default | Meaning |
| --- | --- | --- |
"""


def page() -> str:
    rows = []
    for name, field in (fields(Source, "datasets.NAME.") | fields()).items():
        default = ",".join(field.default) if isinstance(field.default, tuple) else field.default
        if (
            name.startswith("datasets.")
            or default == ""
            or (default is None and "Unset" in str(field.description))
        ):
            shown = "required" if field.is_required() else "unset"
        else:
            shown = f"`{'auto' if default is None else str(default).lower()}`"
        if name != "datasets":
            rows.append(f"| `{name}` | {shown} | {field.description} |\n")
    return HEAD + "".join(rows)


if __name__ == "__main__":
    print(page(), end="")
