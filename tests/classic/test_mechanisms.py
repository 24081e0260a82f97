"""What sets one detector's grouping or scoring apart from the others'."""

import numpy as np

import scenetext
from scenetext.classic.detect import canny_text, linkage
from scenetext.classic.letters import Letters
from scenetext.core import ngrams


def letters(*lefts):
    boxes, ones = np.array([(x, 0, x + 12, 20.0) for x in lefts]), np.ones(len(lefts))
    return Letters(boxes, 3 * ones, np.zeros((len(lefts), 3)), 80 * ones, np.zeros((len(lefts), 1)))


def test_hysteresis_keeps_weak_letters_that_are_tied_to_a_strong_one():
    kept = canny_text.track(letters(0, 15, 30, 45, 200, 215), np.arange(6) == 0)
    assert kept.tolist() == [True] * 4 + [False] * 2


def test_the_learned_metric_joins_like_neighbours_and_no_others():
    row = letters(0, 15, 30)
    row.colours[2], row.strokes[2], row.boxes[2, 1::2] = 200, 9, (13, 45)
    near, linked = scenetext.create("mser-cluster")._links(row)
    assert near[linked].tolist() == [[0, 1]]


def test_each_cue_gives_its_own_hierarchy():
    boxes = letters(0, 15, 30).boxes
    assert linkage.hierarchy(boxes, np.array([[0], [0], [1]])) == [[0, 1], [0, 1, 2]]
    assert linkage.hierarchy(boxes, np.array([[9], [0], [0]])) == [[1, 2]]


def test_the_aspect_prior_prefers_a_wide_w_and_a_narrow_1():
    narrow, wide = scenetext.create("hog-svm").goodness(np.ones((2, 36)), np.array([0.4, 0.9]))
    assert wide[ngrams.code("w")] > narrow[ngrams.code("w")]
    assert wide[ngrams.code("1")] < narrow[ngrams.code("1")]
