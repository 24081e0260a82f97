"""The methods that we have, by name. Nothing here imports a method until it is asked for."""

import difflib
import inspect
import os
import pkgutil
from pathlib import Path
from typing import Any

from scenetext.core.errors import SceneTextError
from scenetext.core.interfaces import Detector, Recognizer, Spotter
from scenetext.data.store import read_weights
from scenetext.entries import ENTRIES, MethodInfo, Task

INTERFACES: dict[Task, type] = {"detect": Detector, "recognize": Recognizer, "spot": Spotter}
ROLES: dict[Task, str] = {"detect": "detector", "recognize": "recognizer", "spot": "spotter"}


def methods() -> list[MethodInfo]:
    """Return every method that can be named."""
    return list(ENTRIES)


def lookup(name: str, task: Task | None = None) -> MethodInfo:
    """Return the entry of this name, which must do ``task`` if that is given."""
    fitting = {entry.name: entry for entry in ENTRIES if task in (None, entry.task, *entry.also)}
    if name in fitting:
        return fitting[name]
    role = ROLES[task] if task else "method"
    close = difflib.get_close_matches(name.lower(), fitting, 1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(fitting)}"
    raise SceneTextError(f"no {role} is called {name!r}; {hint}")


def entry_of(method: object) -> MethodInfo | None:
    """Return the entry whose own class made this object, if there is one."""
    made_by = f"{type(method).__module__}:{type(method).__name__}"
    return next((entry for entry in ENTRIES if f"scenetext.{entry.factory}" == made_by), None)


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
    if str(spec).endswith((".safetensors", ".onnx")):
        name, at, file = str(spec).partition("@")
        if not at or Path(spec).exists():
            name, file = read_weights(Path(spec)).method, str(spec)
        if "," in name:
            raise SceneTextError(f"{spec} holds {name}; name one, as {name.split(',')[0]}@{spec}")
        return create_with(lookup(name, task).name, weights=file, device=device, threads=threads)
    return create_with(lookup(str(spec), task).name, device=device, threads=threads)


def task_of(method: object) -> Task:
    """Tell from its calls what kind of method an object is."""
    for task, interface in INTERFACES.items():
        if isinstance(method, interface):
            return task
    raise SceneTextError(f"{method!r} has no detect, recognize or spot method")
