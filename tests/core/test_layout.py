import json

import numpy as np
import pytest

from scenetext import Result, Word
from scenetext.core import geometry

from pictures import arc, overlap


def block(text, x=0, y=0, leading=30):
    return [
        (
            word,
            geometry.rectangle(x + 70 * i, y + leading * j, x + 70 * i + 60, y + leading * j + 20),
        )
        for j, line in enumerate(text.split("\n"))
        for i, word in enumerate(line.split())
    ]


def result(words, angle=0):
    order = np.random.default_rng(0).permutation(len(words))
    turn = geometry.rotation(np.radians(angle))
    return Result([Word(words[i][0], 1, words[i][1] @ turn) for i in order], 800, 600)


@pytest.mark.parametrize("angle", [0, 10, -10, 40, 90, 180, -90])
def test_lines_come_in_order_at_any_angle(angle):
    text = "a b c d e\nf g\nh i j k l"
    assert result(block(text), angle).text == text


@pytest.mark.parametrize("offset", [0, 15, -15])
def test_signs_side_by_side_do_not_interleave(offset):
    words = block("a b\nc d\ne f") + block("g h\ni j\nk l", 200, offset)
    assert result(words).text == "a b\nc d\ne f\ng h\ni j\nk l"


def test_a_heading_comes_before_the_columns_under_it():
    words = block("t i t l e", y=-25) + block("a b\nc d") + block("e f\ng h", 210)
    assert result(words).text == "t i t l e\na b\nc d\ne f\ng h"


def test_what_is_higher_comes_first_if_nothing_stands_beside_it():
    assert result(block("low", 0, 300) + block("high", 400, 0)).text == "high\nlow"


def test_a_line_follows_a_curve():
    words = [(str(i), arc((0, 0), 100, 120, -1.4 + 0.7 * i, -0.8 + 0.7 * i)) for i in range(4)]
    (line,) = result(words).lines
    assert line.text == "0 1 2 3"
    assert overlap(line.polygon, arc((0, 0), 100, 120, -1.4, 1.3, 30)) > 0.9


def test_a_straight_line_has_a_rectangle():
    (line,) = result(block("a b c")).lines
    assert line.polygon == pytest.approx(geometry.rectangle(0, 0, 200, 20))


def test_a_result_survives_json():
    before = result(block("a é\nc d"), 10)
    assert Result.from_dict(json.loads(json.dumps(before.to_dict()))).to_dict() == before.to_dict()


def test_no_words_give_no_lines():
    assert (result([]).text, result([]).lines) == ("", [])
