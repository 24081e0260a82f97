"""``scenetext demo``."""

from typing import Annotated

from typer import Option

from scenetext.demo.server import serve


def demo(
    host: Annotated[
        str, Option(help="The address to listen on. 0.0.0.0 lets anyone on your network in.")
    ] = "127.0.0.1",
    port: Annotated[int | None, Option(help="[default: the first free one from 7860]")] = None,
) -> None:
    """Serve a page that runs a classical and a deep method side by side."""
    serve(host, port)
