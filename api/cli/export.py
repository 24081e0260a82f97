"""``scenetext export``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from scenetext import catalogue
from scenetext.core.errors import SceneTextError
from scenetext.core.files import write_whole
from scenetext.deep.runtime import graph_name, onnx_model


def export(
    name: Annotated[str, Argument(help="A deep method, or a weights file from `train`.")],
    out: Annotated[Path, Option(help="The new .onnx file.")],
) -> None:
    """Write a network as a plain ONNX model, to run outside scenetext."""
    weights = getattr(catalogue.build(name, None, "cpu", 1), "weights", None)
    if weights is None or graph_name() not in weights.arrays:
        raise SceneTextError(f"{name} has no network of ours to export")
    files = {"forward": out} | {
        call: out.with_suffix(f".{call}{out.suffix}")
        for call in (key.partition(".")[2] for key in weights.arrays)
        if graph_name(call) in weights.arrays
    }
    if taken := [file for file in files.values() if file.exists()]:
        raise SceneTextError(f"{taken[0]} exists; choose another name")
    for call, file in files.items():
        model = onnx_model(weights, call)
        for key, value in weights.config.items():
            model.metadata_props.add(key=key, value=str(value))
        write_whole(file, model.SerializeToString())
        print(file)
