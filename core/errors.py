"""The errors that bad input can cause. Each message is one line, fit to show to a user."""


class SceneTextError(ValueError):
    """Something that the caller gave us cannot be used."""


class ImageError(SceneTextError):
    """A picture is missing, damaged or too large."""

    def __init__(self, cause: str, name: object = "the picture") -> None:
        super().__init__(cause, name)
        self.cause, self.name = cause, name

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


class DataError(SceneTextError):
    """A data set, annotation file or word list is missing or malformed."""


class MissingData(DataError):
    """A data set, or the part of it that was asked for, is not on this machine."""


class WeightsError(SceneTextError):
    """A weights file or checkpoint is missing, damaged, or meant for something else."""


class Unavailable(SceneTextError):
    """An optional peer or extra is not installed."""
