"""The `entronet` command. Each subcommand imports what it needs, so that `--help` is quick."""

import gc
import io
import sys
from typing import Any

import typer
from typer.core import TyperCommand

from entronet.cli import entropy, project, results, running
from entronet.core.errors import InputError


class _Command(TyperCommand):
    """Its help is plain text, with the options in their groups."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for each in self.get_params(ctx):
            if not (record := each.get_help_record(ctx)):
                continue
            title = getattr(each, "rich_help_panel", None) or "Options"
            if each.param_type_name == "argument":  # without its Python type
                title, record = "Arguments", (record[0].split()[0].upper(), record[1])
            groups.setdefault(title, []).append(record)
        for title, records in groups.items():
            with formatter.section(title):
                formatter.write_dl(records, col_max=26)


app = typer.Typer(
    help="Which regulators drive a gene expression dataset, and the network behind them.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 100},
    pretty_exceptions_enable=False,
)
for command in (
    running.run,
    running.inspect,
    results.why,
    results.evaluate,
    results.compare,
    project.init,
    project.clean,
    project.simulate,
    running.study,
    entropy.entropy,
):
    app.command(cls=_Command, short_help=str(command.__doc__).partition("\n")[0])(command)


def main() -> None:
    """Run a subcommand. Faults that the user can mend end it with a message and no traceback."""
    # A gene's name may not fit the terminal's encoding.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    split = arguments.index("--") if "--" in arguments else len(arguments)
    try:
        app(arguments[:split], prog_name="entronet", obj=arguments[split + 1 :])
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()  # spares the exit a search through all that was imported
