"""Word accuracy falls as the lexicon grows, and the weaker the method, the faster."""

from random import Random

import scenetext
from scenetext.data.english import english
from scenetext.data.synth import Materials, make_word

materials, rng = Materials(installed=False), Random(0)
made = (make_word(materials, rng) for _ in range(150))
words = [word for word in made if word.text.isascii() and word.text.isalpha()][:50]
truths = [word.text.lower() for word in words]
lexicons = {size: truths + rng.sample(english(), size - len(truths)) for size in (50, 1000, 20000)}

for name in "crf", "photoocr", "crnn":
    recognizer = scenetext.create(name)
    for size, lexicon in [*lexicons.items(), ("no", None)]:
        readings = recognizer.recognize([word.image for word in words], lexicon)
        right = sum(r.text.lower() == truth for r, truth in zip(readings, truths, strict=True))
        print(f"{name:9} {size:>6} entries: {right / len(words):.0%}")
