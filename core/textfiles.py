"""Reading the text files that users give us: annotations, results and word lists."""

from pathlib import Path

from scenetext.core.errors import DataError


def split_lines(content: bytes, source: object) -> list[tuple[int, str]]:
    """Return the number and text of each line that is not blank."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        number = content.count(b"\n", 0, error.start) + 1
        raise DataError(f"{source}, line {number}: not UTF-8 text; save it as UTF-8") from None
    return [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]


def read_lines(path: Path) -> list[tuple[int, str]]:
    """Return the number and text of each line of a file that is not blank."""
    try:
        return split_lines(path.read_bytes(), path)
    except OSError as error:
        raise DataError(f"{path}: {error.strerror}") from None


def read_words(path: Path) -> list[str]:
    """Return the entries of a word list that has one a line."""
    return [line.strip() for _, line in read_lines(path)]
