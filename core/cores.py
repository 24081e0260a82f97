"""How many threads to use."""

import cv2

from scenetext.core.errors import SceneTextError


def thread_count(threads: int | None) -> int:
    """Return ``threads``, or by default the cores that affinity and container quotas allow."""
    if threads is None:
        return int(cv2.getNumberOfCPUs())
    if threads < 1:
        raise SceneTextError(f"threads must be 1 or more, not {threads}")
    return threads
