import numpy as np
import pytest
from PIL import Image

import scenetext

OURS = [entry for entry in scenetext.methods() if entry.family != "peer"]


@pytest.mark.parametrize("entry", OURS, ids=lambda entry: entry.name)
def test_every_method_shows_the_run_that_gave_its_result(entry, cli):
    explanation = scenetext.explain(entry.name, scenetext.SAMPLE)
    assert len(explanation.stages) >= 4
    assert all(stage.caption and np.ptp(stage.image) for stage in explanation.stages)
    if entry.task == "recognize":
        assert explanation.result[0].text == "Coffee"
    else:
        plain = scenetext.create(entry.name).detect(scenetext.SAMPLE)
        assert [r.confidence for r in explanation.result] == [r.confidence for r in plain]

    Image.new("RGB", (40, 30)).save("flat.png")
    for _ in range(2):
        assert cli("explain", entry.name, "flat.png", "--out", "stages.png").status == 0
    assert "overwrite the input" in cli("explain", entry.name, "flat.png", "--out", "flat.png").err
