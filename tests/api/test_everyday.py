"""The default reader on the kinds of picture that people bring."""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

import scenetext
from scenetext.core.text.charset import as_seen
from scenetext.data.synth.displays import SevenSegments
from scenetext.data.synth.fonts import Font
from scenetext.data.synth.shaping import ScriptFace
from scenetext.data.synth.textures import pattern
from scenetext.data.synth.typeset import Style, typeset

from pictures import crop, font, overlap, sign

SANS, MONO = "DejaVuSans.ttf", "DejaVuSansMono.ttf"
CASES = Path(os.environ.get("SCENETEXT_CASES", "absent"), "expected.json")


def page(cells, size=28, name=SANS, canvas=(720, 200)):
    picture = Image.new("RGB", canvas, "white")
    for corner, text in cells.items():
        ImageDraw.Draw(picture).text(corner, text, "black", font(size, name))
    return picture


def set_in(face, text, **style):
    sheet = typeset([as_seen(text)], face, Random(0), Style(**style))[0]
    return 255 - np.pad(sheet, 60)


def shaped(text):
    dejavu = Font(Path(font(9, SANS).path))
    return set_in(ScriptFace(dejavu, dejavu), text, space=0.1)


@pytest.mark.parametrize(
    ("text", "size", "name"),
    [
        ("Příliš žluťoučký kůň", 36, SANS),
        ("Łukasz Świątek Gdańsk", 36, SANS),
        ("Phở bò Hà Nội", 36, SANS),
        ("https://shop.example.net/p/12-x.php?q=7", 26, SANS),
        ("₽990 ₹1200 €4.50", 36, SANS),
        ("user_login_time = 15", 24, MONO),
        ("PN 4O0K-I17X-90QA", 36, MONO),
        ("SUMME 128,90 EUR", 28, MONO),
        ("Tolerance ± 5 mm² × 3", 32, SANS),
        ("Delivery expected before Thursday", 11, SANS),
        ("7", 90, SANS),
    ],
)
def test_a_line_is_read_exactly(reader, text, size, name):
    assert reader.read(page({(30, 50): text}, size, name)).text == text


def test_a_display(reader):
    assert reader.read(set_in(SevenSegments(Random(3)), "2086.3")).text == "2086.3"


def test_a_letter_spaced_sign(reader):
    bold = Font(Path(font(9).path))
    assert reader.read(set_in(bold, "LIBRARY", tracking=0.55)).text == "LIBRARY"


def test_a_plate_s_badge_is_no_character(reader):
    picture = page({(60, 60): "KA", (215, 60): "MX 482"}, 70, "DejaVuSans-Bold.ttf")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((15, 50, 530, 150), outline="black", width=4)
    pen.rectangle((19, 54, 50, 146), "blue")
    for top, colour in (70, "orange"), (104, "grey"):
        pen.ellipse((176, top, 204, top + 28), colour)
    assert reader.read(picture).text.split() == ["KA", "MX", "482"]


def test_a_table_is_read_row_by_row(reader):
    rows = [["Apples", "4", "2.60"], ["Cheese", "1", "5.85"], ["Olive oil", "2", "13.00"]]
    cells = {
        (x, 30 + 50 * y): t
        for y, r in enumerate(rows)
        for x, t in zip((30, 330, 520), r, strict=True)
    }
    assert reader.read(page(cells)).text == "\n".join(map(" ".join, rows))


@pytest.mark.parametrize("narrow", ["tilt", "illicit"])
def test_a_word_s_polygon_comes_from_where_it_was_seen(narrow):
    class Whole:
        def detect(self, image):
            return [scenetext.Region([(25, 48), (460, 48), (460, 88), (25, 88)])]

    picture = page({(30, 50): narrow, (150, 50): "MAMMOTH WOMB"}, 32)
    words = scenetext.Reader(Whole()).read(picture).words
    assert [word.text for word in words] == [narrow, "MAMMOTH", "WOMB"]
    right = 150 + font(32, SANS).getlength("MAMMOTH")
    assert overlap(words[1].polygon, [(150, 48), (right, 48), (right, 88), (150, 88)]) > 0.85


@pytest.mark.parametrize(
    ("text", "script", "language"),
    [
        ("Выход в город", "Cyrl", "ru"),
        ("ЦЕНТР МОСКВА", "Cyrl", "ru"),
        ("Καλώς ήρθατε", "Grek", "el"),
        ("شارع 26 يوليو", "Arab", "ar"),
    ],
)
def test_other_scripts_with_and_without_their_language(reader, text, script, language):
    for each in reader, scenetext.Reader(languages=[language]):
        (line,) = each.read(shaped(text)).lines
        assert (line.text, line.script) == (text, script)


def test_a_bilingual_sign_comes_out_whole(reader):
    result = reader.read(sign("Библиотека\nLibrary"))
    assert [(x.text, x.script) for x in result.lines] == [
        ("Библиотека", "Cyrl"),
        ("Library", "Latn"),
    ]


def test_lexicons_and_allow_work_in_another_script(reader):
    assert reader.read(sign("ВЫХОД НАЛЕВО"), ["Выход", "Вход"]).text == "Выход"
    assert scenetext.Reader(allow="ВЫХОД").read(sign("ВЫХОД")).text == "ВЫХОД"


@pytest.mark.parametrize("text", ["ברוכים הבאים", "კეთილი იყოს", "Բարի գալուստ"])
def test_a_script_that_we_do_not_read_is_unread(reader, text):
    result = reader.read(shaped(text))
    assert (result.text, bool(result.unread)) == ("", True)


@pytest.mark.parametrize("text", ["հին տուն", "մայր հայր", "ժամ յոթ", "שוק דגים", "גן חיות"])
def test_another_script_is_not_turned_over_to_pass_for_latin(reader, text):
    assert reader.read(shaped(text)).text == ""


def test_a_language_that_was_not_asked_for_is_unread_and_counted(cli):
    sign("Железная дорога").save("sign.png")
    run = cli("read", "sign.png", "--languages", "en,de", "--format", "jsonl")
    record = json.loads(run.out)
    assert (run.status, record["words"], len(record["unread"])) == (0, [], 2)
    assert "2 places hold text" in run.err
    record = json.loads(cli("read", "sign.png", "--format", "jsonl").out)
    assert [word["script"] for word in record["words"]] == ["Cyrl", "Cyrl"]


def test_patterns_are_neither_words_nor_unread(reader):
    results = [reader.read(pattern(Random(f"test {seed}"), 400, 300)) for seed in range(20)]
    assert sum(bool(result.words or result.unread) for result in results) <= 2


def test_a_script_s_weights_load_only_when_it_is_met():
    script = (
        "import scenetext; from scenetext.data import store; read, seen = store.read_weights, [];"
        "store.read_weights = lambda path: seen.append(path.stem) or read(path);"
        "scenetext.read(scenetext.SAMPLE); print(*sorted(seen))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["line-ctc", "scout-everyday"]


def test_the_recognizer_takes_whole_lines(reader):
    texts = ["Platform 9 is closed until 18:45", "Площадь Революции"]
    assert [r.text for r in reader.recognizer.recognize(map(crop, texts))] == texts


@pytest.mark.skipif(not CASES.exists(), reason="SCENETEXT_CASES names no folder of cases")
def test_the_reported_cases(reader):
    expected = json.loads(CASES.read_text("utf-8"))
    assert {name: reader.read(CASES.parent / name).text for name in expected} == expected


@pytest.mark.parametrize("quarters", [1, 3])
def test_a_crop_of_a_word_that_runs_up_or_down(reader, quarters):
    texts = ["Luôn", "EXP", "kiosk"]
    turned = [np.rot90(crop(text), quarters) for text in texts]
    assert [reading.text for reading in reader.recognizer.recognize(turned)] == texts


def test_underlining_is_no_underscore(reader):
    picture = page({(30, 50): "Total Cost of Research"}, 22, MONO)
    ImageDraw.Draw(picture).line((20, 73, 380, 73), "black", 2)
    assert reader.read(picture).text == "Total Cost of Research"


def test_the_command_reads_a_clear_picture_without_numba():
    script = (
        "import sys; from scenetext.cli import app; from scenetext.cli import read;"
        "read._PATIENCE = 60;"
        f"app(['read', {str(scenetext.SAMPLE)!r}], standalone_mode=False);"
        "assert 'numba' not in sys.modules"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert run.stdout.decode().strip() == scenetext.read(scenetext.SAMPLE).text
