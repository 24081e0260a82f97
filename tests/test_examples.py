import runpy
from pathlib import Path

import pytest

EXAMPLES = sorted(Path(__file__).parent.with_name("examples").glob("*.py"))


@pytest.mark.parametrize("script", EXAMPLES, ids=lambda script: script.stem)
def test_an_example_runs_and_shows_something(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script))
    assert capsys.readouterr().out or list(tmp_path.glob("*.png"))
