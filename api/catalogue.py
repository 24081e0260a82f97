"""The methods that we have, by name. Nothing here imports a method until it is asked for."""

import difflib
import inspect
import os
import pkgutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from scenetext.core.errors import SceneTextError
from scenetext.core.interfaces import Detector, Recognizer, Spotter
from scenetext.data.store import read_weights

Task: TypeAlias = Literal["detect", "recognize", "spot"]
Family: TypeAlias = Literal["classic", "hybrid", "deep", "peer"]

INTERFACES: dict[Task, type] = {"detect": Detector, "recognize": Recognizer, "spot": Spotter}
ROLES: dict[Task, str] = {"detect": "detector", "recognize": "recognizer", "spot": "spotter"}


@dataclass(frozen=True)
class MethodInfo:
    """A method's entry. ``factory`` and ``recipe`` are ``module:name`` within this package."""

    name: str
    task: Task
    family: Family
    year: int | None
    reference: str
    factory: str
    recipe: str | None = None
    #: Other tasks that it can do.
    also: tuple[Task, ...] = ()


_ENTRIES = [
    MethodInfo(
        "swt",
        "detect",
        "classic",
        2010,
        "Epshtein, Ofek and Wexler 2010, Detecting text in natural scenes with stroke width "
        "transform",
        "classic.detect.swt:SWT",
        "classic.detect.swt_training:SWTRecipe",
    ),
    MethodInfo(
        "psenet",
        "detect",
        "deep",
        2018,
        "Li et al. 2018, Shape robust text detection with progressive scale expansion network",
        "deep.detect.psenet:PSENet",
        "deep.detect.psenet_training:PSENetRecipe",
    ),
    MethodInfo(
        "crnn",
        "recognize",
        "deep",
        2016,
        "Shi, Bai and Yao 2016, An end-to-end trainable neural network for image-based sequence "
        "recognition",
        "deep.recognize.crnn:CRNN",
        "deep.recognize.crnn_training:CRNNRecipe",
    ),
    MethodInfo(
        "crnn-english",
        "recognize",
        "deep",
        2016,
        "crnn's weights, decoded under a prior for English words",
        "deep.recognize.crnn_english:EnglishCRNN",
    ),
    MethodInfo(
        "rapidocr",
        "spot",
        "peer",
        None,
        "RapidOCR, with PaddleOCR's PP-OCRv6 models",
        "compare.peers.rapidocr:RapidOCR",
        also=("detect", "recognize"),
    ),
    MethodInfo(
        "tesseract",
        "spot",
        "peer",
        None,
        "Tesseract, with its English model",
        "compare.peers.tesseract:Tesseract",
        also=("detect", "recognize"),
    ),
    MethodInfo(
        "opencv-swt",
        "detect",
        "peer",
        None,
        "OpenCV's stroke width transform",
        "compare.peers.opencv:OpenCVSWT",
    ),
    MethodInfo(
        "opencv-er",
        "detect",
        "peer",
        None,
        "OpenCV's extremal region filter",
        "compare.peers.opencv:OpenCVER",
    ),
]


def methods() -> list[MethodInfo]:
    """Return every method that can be named."""
    return list(_ENTRIES)


def lookup(name: str, task: Task | None = None) -> MethodInfo:
    """Return the entry of this name, which must do ``task`` if that is given."""
    fitting = {entry.name: entry for entry in _ENTRIES if task in (None, entry.task, *entry.also)}
    if name in fitting:
        return fitting[name]
    role = ROLES[task] if task else "method"
    close = difflib.get_close_matches(name.lower(), fitting, 1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(fitting)}"
    raise SceneTextError(f"no {role} is called {name!r}; {hint}")


def entry_of(method: object) -> MethodInfo | None:
    """Return the entry whose own class made this object, if there is one."""
    made_by = f"{type(method).__module__}:{type(method).__name__}"
    return next((entry for entry in _ENTRIES if f"scenetext.{entry.factory}" == made_by), None)


def resolve(reference: str) -> Any:
    """Import an entry's factory or recipe."""
    return pkgutil.resolve_name(f"scenetext.{reference}")


def create(name: str, **parameters: Any) -> Any:
    """Return the named method. ``parameters`` are the keywords that its class documents."""
    factory = resolve(lookup(name).factory)
    known = inspect.signature(factory).parameters
    if unknown := sorted(parameters.keys() - known.keys()):
        raise SceneTextError(f"{name} has no parameter {unknown[0]!r}; it has {', '.join(known)}")
    return factory(**parameters)


def create_with(name: str, **wishes: Any) -> Any:
    """Return the named method, with those of ``wishes`` that it has parameters for."""
    known = inspect.signature(resolve(lookup(name).factory)).parameters
    return create(name, **{key: value for key, value in wishes.items() if key in known})


def build(spec: object, task: Task | None, device: str, threads: int | None) -> Any:
    """Return a method that does ``task``, from its name, its weights file, or the object itself."""
    if not isinstance(spec, str | os.PathLike):
        if task and not isinstance(spec, INTERFACES[task]):
            raise SceneTextError(f"a {ROLES[task]} needs a {task} method, which {spec!r} lacks")
        return spec
    if str(spec).endswith(".safetensors"):
        name = lookup(read_weights(Path(spec)).method, task).name
        return create_with(name, weights=spec, device=device, threads=threads)
    return create_with(lookup(str(spec), task).name, device=device, threads=threads)


def task_of(method: object) -> Task:
    """Tell from its calls what kind of method an object is."""
    for task, interface in INTERFACES.items():
        if isinstance(method, interface):
            return task
    raise SceneTextError(f"{method!r} has no detect, recognize or spot method")
