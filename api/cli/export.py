"""``scenetext export``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenetext import catalogue
from scenetext.core.errors import SceneTextError
from scenetext.core.files import write_whole
from scenetext.deep.runtime import GRAPH, onnx_model


def export(
    name: Annotated[str, Argument(help="A deep method, or a weights file from `train`.")],
    out: Annotated[Path, Option(help="The new .onnx file.")],
) -> None:
    """Write a network as a plain ONNX model, to run outside scenetext."""
    weights = getattr(catalogue.build(name, None, "cpu", 1), "weights", None)
    if weights is None or GRAPH not in weights.arrays:
        raise SceneTextError(f"{name} has no network of ours to export")
    if out.exists():
        raise SceneTextError(f"{out} exists; choose another name")
    model = onnx_model(weights)
    for key, value in weights.config.items():
        model.metadata_props.add(key=key, value=str(value))
    write_whole(out, model.SerializeToString())
    print(out)
