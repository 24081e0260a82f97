"""``scenetext synth``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from scenetext.cli.console import progress_bar
from scenetext.cli.options import Fonts, Seed
from scenetext.core.errors import SceneTextError


def synth(
    out: Annotated[Path, Option(help="A new or empty folder.")],
    count: Annotated[int, Option(min=1, help="How many pictures to make.")] = 100,
    scenes: Annotated[bool, Option("--scenes", help="Make scenes, not word crops.")] = False,
    fonts: Fonts = None,
    words: Annotated[
        list[Path] | None, Option(help="A further word list; may be repeated.")
    ] = None,
    backgrounds: Annotated[
        list[Path] | None, Option(help="A folder of photos without text; may be repeated.")
    ] = None,
    seed: Seed = 0,
    processes: Annotated[int | None, Option(min=1, help="[default: the cores we may use]")] = None,
) -> None:
    """Make labelled word crops or scenes."""
    from scenetext.data.synth import Materials
    from scenetext.data.synth.folders import write_folder

    if out.exists() and any(out.iterdir()):
        raise SceneTextError(f"{out} is not empty")
    materials = Materials(fonts or (), words or (), backgrounds or ())
    with progress_bar() as monitor:
        for done in write_folder(materials, out, count, seed, scenes, processes):
            monitor.advance(done / count, f"{done:,} of {count:,} pictures")
    print(out)
