"""What people type. A command's module imports the library only when the command runs."""

import io
import sys
from typing import Annotated

import typer

import hmmdiv
from hmmdiv.cli.check import check
from hmmdiv.cli.compare import compare
from hmmdiv.cli.corpora import score, variants
from hmmdiv.cli.export import export
from hmmdiv.cli.init import init
from hmmdiv.cli.recordings import align, recognize
from hmmdiv.cli.report import report
from hmmdiv.cli.run import PASS_THROUGH, run
from hmmdiv.cli.words import words
from hmmdiv.errors import InputError
from hmmdiv.parallel import start_blas_on_one_thread

app = typer.Typer(
    help="Train phone models by group, and measure how their divergence tracks accuracy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(init)
app.command()(check)
app.command(context_settings=PASS_THROUGH)(run)
app.command()(compare)
app.command()(words)
app.command()(variants)
app.command()(score)
app.command()(align)
app.command()(recognize)
app.command()(export)
app.command()(report)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"hmmdiv {hmmdiv.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command line. A fault in the user's input ends it with the message alone."""
    start_blas_on_one_thread()
    # Tables are UTF-8 wherever they are sent, and phones are often not ASCII.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
