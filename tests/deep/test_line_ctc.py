import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch

import scenetext
from scenetext.data.store import load_weights, shipped
from scenetext.deep.identify.script_id.network import pool_rows
from scenetext.deep.recognize.ctc.symbols import align
from scenetext.deep.recognize.line_ctc.decoder import TRAITS, Decoder, Look, Rivals
from scenetext.deep.recognize.line_ctc.fitting import fit_prior
from scenetext.deep.recognize.line_ctc.network import LineNetwork
from scenetext.deep.recognize.line_ctc.prior import Prior
from scenetext.deep.recognize.line_ctc.prior_tables import prior_tables, with_labels
from scenetext.deep.recognize.line_ctc.views import unstacked

from pictures import crop


@pytest.fixture(scope="module")
def weights():
    return load_weights("line-ctc")


def decoded(weights, *characters, languages=(), allow=None):
    """Each character is a text, or its alternatives with their probabilities."""
    decoder = Decoder(weights, languages, allow)
    columns = [c for x in characters for c in ([{t: 1} for t in x] if isinstance(x, str) else [x])]
    chances = np.full((2 * len(columns) + 1, len(decoder.charset)), 1e-9, np.float32)
    chances[::2, 0] = 1
    for row, options in zip(chances[1::2], columns, strict=True):
        row[list(map(decoder.charset.find, options))] = list(options.values())
    spans = decoder.spans(decoder.stretches([Look(np.log(chances), chances[:, 1])], False))
    return " ".join(span.text for span in spans)


@pytest.mark.parametrize("seed", range(10))
def test_characters_are_placed_on_the_likeliest_path(seed):
    rows, text = np.random.default_rng(seed).dirichlet([0.5] * 3, 7).T.copy(), [1, 2, 2]
    paths = itertools.product(range(3), repeat=7)
    fitting = [p for p in paths if [s for s, _ in itertools.groupby(p) if s] == text]
    best = max(fitting, key=lambda path: rows[path, range(7)].prod())
    runs = [list(run) for s, run in itertools.groupby(range(7), best.__getitem__) if s]
    expected = [max(run, key=lambda t: rows[best[t], t]) for run in runs]
    assert align(rows, np.array(text)).tolist() == expected


def test_a_word_list_settles_a_doubt_and_never_overrules_a_clear_reading(weights):
    assert decoded(weights, "ST", {"4": 0.1, "H": 0.5, "A": 0.4}, "TION") == "STATION"
    assert decoded(weights, "ST", {"H": 0.95, "A": 0.05}, "TION") == "STHTION"


def test_a_doubtful_case_follows_the_word(weights):
    assert decoded(weights, "S", {"o": 0.6, "O": 0.4}, "UP") == "SOUP"
    assert decoded(weights, "iPhone") == "iPhone"


def test_languages_and_allow_narrow_what_is_written(weights):
    assert decoded(weights, "ł", "ódź", languages=["pl"]) == "łódź"
    assert decoded(weights, "ł", "ódź", languages=["en"]) == "lodz"
    assert decoded(weights, "1", {"O": 0.7, "0": 0.3}, "5", allow="0123456789") == "105"


def test_the_prior_knows_its_lists_and_their_languages():
    tables = prior_tables({"en": {"the": 0.05, "then": 0.001}, "de": {"der": 0.03}})
    both, german = Prior(tables, ["en", "de"]), Prior(tables, ["en", "de"], ["de"])
    assert both.features("the der xq")[:2] == [2, 6]
    assert both.features("then")[2] == pytest.approx(6, abs=0.04)  # its Zipf frequency
    assert german.features("the der")[0] == 1
    assert both.features("ther")[3] > both.features("rhet")[3]


def test_the_words_of_labels_become_commoner_in_their_own_languages():
    lists = {"en": {"exit": 1e-5, "exist": 1e-4}, "de": {"ausgang": 1e-5}}
    raised = with_labels(lists, ["EXIT 2", "Exit", "Ausgang", "Mrt.", "Öx"])
    assert raised["en"]["exit"] > raised["en"]["exist"] == lists["en"]["exist"]
    assert raised["de"]["ausgang"] > lists["de"]["ausgang"]
    assert [set(words) for words in raised.values()] == [{"exit", "exist", "mrt"}, {"ausgang"}]


def test_fitting_recovers_the_weights_that_made_the_choices():
    rng, truth = np.random.default_rng(0), np.zeros(TRAITS)
    truth[:2], choices = (1.5, -0.7), []
    for _ in range(1500):
        scores, traits = rng.normal(size=4), rng.normal(size=(4, TRAITS))
        right = (scores + traits @ truth + rng.gumbel(size=4)).argmax() == np.arange(4)
        choices.append((Rivals([""] * 4, scores, traits), right.tolist()))
    assert fit_prior(choices) == pytest.approx(truth, abs=0.17)


def test_what_one_class_learns_of_an_accent_reaches_the_others():
    network = LineNetwork({"tokens": list("aeoáéó"), "window": 0})
    before, find = network.class_weights().detach(), network.charset.find
    network.class_weights()[find("á")].sum().backward()
    with torch.no_grad():
        network.output_parts += network.output_parts.grad
    moved = (network.class_weights() - before).abs().sum(1) > 0
    assert [bool(moved[find(c)]) for c in "éóeo"] == [True, True, False, False]


def lying_column(count, gap):
    """Return upright triangles in a row, and the same with each on its side."""
    cell = np.pad(255 * np.tri(24)[..., None].repeat(3, 2), ((4, 4), (4, 4), (0, 0)))
    spaced = (np.pad(c, ((0, 0), (0, gap), (0, 0))) for c in (cell, np.rot90(cell)))
    return (np.tile(c, (1, count, 1)).astype(np.uint8) for c in spaced)


def test_a_column_s_characters_are_stood_up():
    upright, lying = lying_column(4, 0)
    found, expected = (
        x.reshape(32, 4, 32, 3).mean(axis=(1, 2, 3)) for x in (next(unstacked(lying)), upright)
    )
    assert np.corrcoef(found, expected)[0, 1] > 0.9


def test_a_widely_spaced_column_s_characters_keep_their_shapes():
    def fits(view):
        boxes = cv2.connectedComponentsWithStats((view[..., 0] > 127).view(np.uint8))[2][1:]
        return len(boxes) == 4 and (abs(boxes[:, 2:4] - 24) <= 6).all() and boxes[:, 4].min() > 250

    _, lying = lying_column(4, 36)
    assert any(fits(view) and not np.array_equal(view, lying) for view in unstacked(lying))


def test_no_prior_makes_a_text_sure_that_the_network_barely_saw():
    weights = load_weights("line-ctc", shipped("line-ctc.cjk"))
    eager = replace(weights, config=weights.config | {"prior": [40.0] + [0.0] * (TRAITS - 1)})
    decoder = Decoder(eager, (), None)
    chances = np.full((5, len(decoder.charset)), 1 / len(decoder.charset), np.float32)
    chances[::2], chances[::2, 0] = 1e-9, 1
    for row, seen in zip(chances[1::2], ["中丰申", "国固圆"], strict=True):
        row[list(map(decoder.charset.find, seen))] = 0.003
    (stretch,) = decoder.stretches([Look(np.log(chances), np.zeros(5))], False)
    assert stretch.confidence < 0.5


def test_script_id_pools_along_rows_and_keeps_their_heights():
    maps = torch.rand(1, 3, 4, 9, generator=torch.Generator().manual_seed(0))
    assert torch.equal(pool_rows(maps), pool_rows(maps.roll(4, 3)))
    assert not torch.equal(pool_rows(maps), pool_rows(maps.roll(1, 2)))


def test_script_id_names_scripts_and_has_a_class_for_the_rest():
    texts = ["Railway station", "Железная дорога", "Σιδηρόδρομος", "რკინიგზის სადგური"]
    found = scenetext.create("script-id").identify(map(crop, texts))
    assert [guess.script for guess in found] == ["Latn", "Cyrl", "Grek", "Zzzz"]


def test_8_bits_read_as_float32_does(weights):
    exact = replace(weights, arrays={k: v for k, v in weights.arrays.items() if "tuned" not in k})
    crops = [crop(text) for text in ("Harbour Street 12", "£12.50", "Tiếng Việt")]
    ours, theirs = (
        scenetext.create("line-ctc", weights=w).recognize(crops) for w in (weights, exact)
    )
    assert [r.text for r in ours] == [r.text for r in theirs]
