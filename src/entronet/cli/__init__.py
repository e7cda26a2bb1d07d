"""The `entronet` command. Each subcommand imports what it needs, so that `--help` is quick."""

import io
import sys

import typer

from entronet.cli import entropy, project, results, running
from entronet.core.errors import InputError

app = typer.Typer(
    help="Gene regulatory networks from expression data.",
    no_args_is_help=True,
    add_completion=False,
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
    app.command()(command)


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
