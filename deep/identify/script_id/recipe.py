"""How :class:`~scenetext.deep.identify.script_id.ScriptID` learns."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from scenetext.core.arrays import Array, Image
from scenetext.core.text.scripts import OTHERS, SCRIPTS, main_script
from scenetext.data.real_words import real_words
from scenetext.data.runs import Run
from scenetext.data.store import Weights, load_weights, shipped
from scenetext.data.synth import Materials
from scenetext.data.synth.writing import Writings
from scenetext.deep.identify.script_id.network import ScriptNetwork
from scenetext.deep.networks.blocks import freeze
from scenetext.deep.networks.packing import unpack
from scenetext.deep.recognize.batches import crops_of, vary
from scenetext.deep.recognize.inputs import HEIGHT, input_width, prepare
from scenetext.deep.training.quantization import optimize
from scenetext.deep.training.recipe import Recipe
from scenetext.deep.training.replay import Rows

_CROPS = 32  # in a batch
_WIDEST = 384


class ScriptRecipe(Recipe[Rows]):
    """A crop's script is that of its text, so any labelled words can teach it."""

    method = "script-id"
    datasets: ClassVar[dict[str, float]] = {"icdar2015": 0.6, "icdar2013": 0.4}
    rate = 3e-3
    clip = 5.0
    replays = True

    def __init__(self, run: Run, start: Weights | None) -> None:
        self._corpus = run.corpus
        self.config = (
            start.config if start else {"scripts": [*dict.fromkeys(SCRIPTS.values()), *OTHERS]}
        )
        self.network = network = ScriptNetwork(len(self.config["scripts"]))
        if start:
            unpack(start, network)
        else:
            lines = load_weights("line-ctc", shipped("line-ctc.alphabets"))
            self.origin, self.earlier = lines.method, lines.card["runs"]
            unpack(lines, network.trunk, "trunk.")
        if run.corpus.own or run.device == "cpu":
            freeze(network.trunk)

    def _samples(self, rng: Random) -> Iterator[tuple[Image, str]]:
        corpus = self._corpus
        writings = Writings(Materials(corpus.fonts, (), corpus.backgrounds))
        real = [word for part in corpus.parts for word in real_words(part.train)]
        while True:
            if real and rng.random() < (0.5 if corpus.own else 0.08):
                yield vary(word := rng.choice(real), rng), word.text
            else:
                crop = writings.pick(rng).sign(rng)
                yield crop.image, crop.text

    def batches(self, rng: Random) -> Iterator[Rows]:
        scripts, waiting = self.config["scripts"], defaultdict(list)
        for image, text in self._samples(rng):
            width = -(-input_width(image) // 32) * 32
            if (script := main_script(text)) in scripts and (width <= _WIDEST or self._corpus.own):
                waiting[width].append((prepare(image, width), scripts.index(script)))
                if len(waiting[width]) == _CROPS:
                    images, classes = zip(*waiting.pop(width), strict=True)
                    yield Rows.of(images=np.stack(images), scripts=np.array(classes, np.int64))

    def loss(self, batch: Rows, device: torch.device) -> Tensor:
        batch = batch.to(device)
        return functional.cross_entropy(self.network(crops_of(batch))[0], batch["scripts"])

    def arrays(self) -> dict[str, Array]:
        arrays, batches = super().arrays(), islice(self.batches(Random(0)), 16)
        return arrays | optimize(arrays, "forward", [crops_of(b)[:8].numpy() for b in batches])

    def examples(self) -> dict[str, tuple[Tensor, ...]]:
        return {"forward": (torch.zeros(2, HEIGHT, 64, 3),)}
