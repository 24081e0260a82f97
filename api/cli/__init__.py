"""The ``scenetext`` command."""

import atexit
import gc
import sys

import typer

from scenetext.cli import compare, demo, explain, export, methods, read, synth, train
from scenetext.cli.console import complain
from scenetext.core.errors import SceneTextError

app = typer.Typer(
    help="Find and read text in photos.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    read.read,
    methods.methods,
    train.train,
    synth.synth,
    compare.evaluate,
    compare.compare,
    explain.explain,
    demo.demo,
    export.export,
):
    app.command()(command)


def main() -> None:
    """Run the command. Bad input ends in one line on standard error, and exit status 1."""
    # Numba's many lasting objects would take a third of a short run to sweep again and again.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    try:
        app()
    except SceneTextError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
