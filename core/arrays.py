"""Names for the arrays that pass between modules."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

#: ``(height, width, 3)`` RGB, ``uint8``.
Image: TypeAlias = NDArray[Any]

#: ``(N, 2)`` float pixels; see :mod:`scenetext.core.geometry`.
Polygon: TypeAlias = NDArray[Any]
