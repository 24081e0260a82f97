"""``scenetext methods``."""

import json
from typing import Annotated

from typer import Option

from scenetext import catalogue

_COLUMNS = "name", "task", "family", "reference"


def methods(
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of a table.")] = False,
) -> None:
    """List the methods."""
    rows = [[getattr(entry, column) for column in _COLUMNS] for entry in catalogue.methods()]
    if as_json:
        print(json.dumps([dict(zip(_COLUMNS, row, strict=True)) for row in rows]))
        return
    widths = [max(map(len, column)) for column in zip(_COLUMNS, *rows, strict=True)]
    for row in [list(_COLUMNS), *rows]:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
