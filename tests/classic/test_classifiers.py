import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import LinearSVC

from scenetext.classic.ferns import Ferns, leaves
from scenetext.classic.forest import Forest
from scenetext.classic.perceptron import Perceptron
from scenetext.classic.svm import KernelSVM, fit_margins

ROWS = np.random.default_rng(0).normal(size=(12_000, 4)).astype(np.float32)
#: No linear classifier can tell these apart.
LABELS = ((ROWS[:, 0] > ROWS[:, 1]) ^ (ROWS[:, 2] > ROWS[:, 3])).astype(int)


@pytest.mark.parametrize(
    "fit",
    [
        lambda *data: Ferns.fit(*data, 2, 30),
        lambda *data: KernelSVM.fit(*data, 2, 100, 4),
        lambda *data: Forest.fit(*data, 2, 10, 0),
        lambda *data: Perceptron.fit(*data, 2, (64, 64), 0),
    ],
    ids=["ferns", "svm", "forest", "perceptron"],
)
def test_each_learns_an_exclusive_or(fit):
    chances = np.exp(fit(ROWS[500:], LABELS[500:]).predict(ROWS[:500]))
    assert chances.sum(axis=1) == pytest.approx(1, abs=0.01)
    assert (chances.argmax(axis=1) == LABELS[:500]).mean() > 0.85


def test_a_fern_s_leaf_is_its_tests_in_binary():
    tests = np.random.default_rng(1).integers(4, size=(5, 3, 2)).astype(np.int16)
    assert np.array_equal(
        leaves(ROWS, tests), (ROWS[:, tests[..., 0]] > ROWS[:, tests[..., 1]]) @ [4, 2, 1]
    )


def test_margins_agree_with_liblinear():
    signs = np.where(ROWS[:300, :1] + ROWS[300:600, :1] > 0, 1.0, -1.0)
    theirs = LinearSVC(C=0.5, fit_intercept=False, tol=1e-8).fit(ROWS[:300], signs[:, 0]).coef_
    assert pytest.approx(theirs, abs=1e-3) == fit_margins(ROWS[:300], signs, 1, 60).T


def test_a_stored_forest_votes_as_scikit_learn_s_does():
    model = RandomForestClassifier(5, max_depth=6, random_state=0).fit(ROWS, LABELS)
    ours = np.exp(Forest.from_sklearn(model, 2).predict(ROWS[:200]))
    assert ours == pytest.approx(model.predict_proba(ROWS[:200]), abs=0.005)
