"""How :class:`~scenetext.deep.recognize.line_ctc.LineCTC` learns."""

import copy
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any, ClassVar

import torch
from torch import Tensor
from torch.nn import functional

from scenetext.core.arrays import Array
from scenetext.core.errors import DataError
from scenetext.core.text.alphabet import ALPHABET
from scenetext.core.text.charset import Charset, graphemes, latin_characters
from scenetext.core.text.scripts import IDEOGRAPHIC, LATIN, SCRIPTS, main_script
from scenetext.data.runs import Run
from scenetext.data.store import Weights, load_weights
from scenetext.data.synth import Materials
from scenetext.data.synth.writing import Writing, word_lists
from scenetext.deep.networks.blocks import freeze
from scenetext.deep.networks.packing import pack, unpack
from scenetext.deep.recognize.batches import crops_of
from scenetext.deep.recognize.inputs import HEIGHT
from scenetext.deep.recognize.line_ctc.batches import Labelling, LineBatches, merged_classes
from scenetext.deep.recognize.line_ctc.decoder import SIGNS, TRAITS
from scenetext.deep.recognize.line_ctc.network import FEATURES, LineNetwork
from scenetext.deep.recognize.line_ctc.prior_tables import prior_tables, with_labels
from scenetext.deep.recognize.network import COLUMN, WordTrunk
from scenetext.deep.training.quantization import optimize, optimize_sequence
from scenetext.deep.training.recipe import Recipe
from scenetext.deep.training.replay import Rows

_SHARED = {c for c in ALPHABET if c.isascii() or not c.isalpha()}  # what every network reads
_UNLABELLED = 0.15  # the odds that a mark or an accent is there, where a label need not show it
_RIVALS = 600  # the most classes that CTC weighs against one another in a step


class LineRecipe(Recipe[Rows]):
    """One run trains one network: the Latin one, or one for the run's languages or word list.

    From scratch it starts as ``crnn``. CTC teaches where characters are. In scripts other than
    Latin, each synthetic character's class is also taught at its known centre, which is how
    thousands of classes are learned from a hundred samples each.
    """

    method = "line-ctc"
    datasets: ClassVar[dict[str, float]] = {
        **{"vintext": 0.44, "total_text": 0.16, "icdar2015": 0.1, "iiit5k": 0.04},
        **{"icdar2013": 0.02, "svt": 0.007, "sroie": 0.1, "funsd": 0.14},
    }
    rate = 9e-4
    clip = 20.0
    replays = True
    network: LineNetwork

    def __init__(self, run: Run, start: Weights | None) -> None:
        self._corpus = corpus = run.corpus
        self._materials = Materials(corpus.fonts, (), corpus.backgrounds)
        self._brief = corpus.own or bool(run.words)
        origin = load_weights(self.method, run.start[self.method]) if run.start else None
        known = origin.config["scripts"] if origin else []
        added = [main_script("".join(run.words))] * bool(run.words)
        scripts = dict.fromkeys([*known, *(SCRIPTS[code] for code in run.languages)])
        scripts = dict.fromkeys(script for script in scripts if script not in (LATIN, *added))
        self._scripts, self._writings = [*scripts, *added] or [LATIN], list[Writing]()
        for script in scripts:
            try:
                self._writings.append(Writing.of(script, self._materials))
            except DataError:  # without its fonts, a script that is known is just not practised
                if script not in known:
                    raise
        if run.words:
            self._writings.append(Writing.of_words(run.words, self._materials))
        labelled = self._scripts == [LATIN] and corpus.parts and not corpus.own
        if origin and known == self._scripts and not (added or labelled):
            self._languages = origin.config["languages"]
            self._tables = {k: a for k, a in origin.arrays.items() if k.startswith("prior.")}
        else:
            lists = {
                c: w
                for script in scripts or [LATIN] * (not added)
                for c, w in word_lists(script).items()
            }
            if added:
                lists[added[0]] = self._writings[-1].words.frequencies
            lists = with_labels(lists, corpus.texts()) if labelled else lists
            self._languages, self._tables = list(lists), prior_tables(lists)
        self.config = self._configure(start)
        self.network = LineNetwork(self.config)
        if start:
            self._continue(start)
        else:
            self._begin(self.inherit("crnn"))
        if self._writings:
            self.rate = 2e-3
        if self._brief or run.device == "cpu":
            freeze(self.network.trunk.backbone.stem)
        if self._brief:
            freeze(self.network.trunk.backbone.blocks[0])

    def _configure(self, start: Weights | None) -> dict[str, Any]:
        scripts = self._scripts
        tokens = [c for c in latin_characters() if scripts == [LATIN] or c in _SHARED]
        tokens = start.config["tokens"] if start else tokens
        tokens = [*tokens, *(token for writing in self._writings for token in writing.tokens)]
        if self._corpus.own:
            tokens += sorted({token for text in self._corpus.texts() for token in graphemes(text)})
        square = not IDEOGRAPHIC.isdisjoint(scripts)
        new: dict[str, Any] = {"window": 7 if square else 3 if self._writings else 0}
        new |= {"stretch": 1.25 if square else 1.15 if self._writings else 1.0}
        new |= {"prior": [0.0] * TRAITS, "calibration": [0.0, 1.0] + [0.0] * (len(SIGNS) - 2)}
        own: dict[str, Any] = {
            "languages": self._languages,
            "scripts": scripts,
            "tokens": Charset(tokens).tokens,
        }
        if not self._brief:  # a long run lets a network grow, by blocks that start as nothing
            own |= {"depth": 2 if self._writings else 4, "blocks": 3 * square}
            own |= {"stretch": new["stretch"]}
        return new | (start.config if start else {}) | own

    def _continue(self, start: Weights) -> None:
        before = LineNetwork(start.config)
        unpack(start, before)
        kept = before.state_dict()
        if before.charset.tokens != self.network.charset.tokens:
            kept = {name: tensor for name, tensor in kept.items() if not name.startswith("output")}
            self.network.take_classes(before.charset, before.class_weights(), before.output.bias)
        self.network.load_state_dict(kept, strict=False)

    @torch.no_grad()
    def _begin(self, crnn: Weights) -> None:
        """Give the scores that ``crnn`` gives, through features of zero mean and unit spread."""
        network = self.network
        network.trunk.load_state_dict(unpack(crnn, WordTrunk()).state_dict(), strict=False)
        trunk = network.trunk.eval()
        weight, bias = (
            torch.tensor(crnn.arrays[f"output.{n}"]).float() for n in ("weight", "bias")
        )
        crops = map(crops_of, islice(self.batches(Random(0)), 6))
        seen = torch.cat(
            [network.trunk.in_context(network.convolve(c)).flatten(0, 1) for c in crops]
        )
        trunk.train()
        used = torch.linalg.svd(weight, full_matrices=False).Vh
        rest = seen - seen @ used.T @ used
        unused = torch.linalg.svd(rest - rest.mean(0), full_matrices=False).Vh
        basis = torch.cat([used, unused])[:FEATURES]
        spread, mean = torch.std_mean(seen @ basis.T, 0)
        spread = spread + 0.2 * spread.mean()
        network.project.weight.copy_(basis / spread[:, None])
        network.project.bias.copy_(-mean / spread)
        known, weight = Charset(crnn.config["alphabet"], True), weight @ basis.T
        network.take_classes(known, weight * spread, bias + weight @ mean)

    @cached_property
    def _lines(self) -> LineBatches:
        charset, stretch = self.network.charset, self.config["stretch"]
        columns = 1500 if self._corpus.own else 4600 if self._brief else 9000
        return LineBatches(self._corpus, self._materials, charset, self._writings, stretch, columns)

    def batches(self, rng: Random) -> Iterator[Rows]:
        return self._lines.stream(rng)

    def loss(self, batch: Rows, device: torch.device) -> Tensor:
        network, batch = self.network, batch.to(device)
        # Whatever has to wait for a GPU comes before the work that it would wait for.
        lengths, centres = batch["texts"].count_nonzero(1).cpu(), batch["centres"].nonzero()
        features = network.features(network.convolve(crops_of(batch)))
        with torch.autocast(device.type, enabled=False):
            features, weights = features.float(), network.class_weights()
            truth = batch["foreign"].float()
            total = functional.binary_cross_entropy_with_logits(
                network.foreign(features)[..., 0], truth.clamp(0), truth >= 0, reduction="sum"
            ) * (0.1 if self._writings else 0.25)
            if self._writings:
                at = centres.unbind(1)
                logits = functional.linear(features[at], weights[1:], network.output.bias[1:])
                classes = batch["centres"][at].long() - 1
                total = total + functional.cross_entropy(logits, classes, reduction="sum")
            return (total + self._ctc(features, weights, batch, lengths)) / 64

    def _ctc(self, features: Tensor, weights: Tensor, batch: Rows, lengths: Tensor) -> Tensor:
        """On a CPU, only the batch's own classes and some random ones of very many take part."""
        texts, labellings = batch["texts"].long(), batch["labellings"].long()
        bias: Tensor = self.network.output.bias
        if len(weights) > _RIVALS and self._writings and texts.is_cpu:
            drawn = torch.randperm(len(weights))[: _RIVALS // 2]
            kept = torch.cat([torch.arange(100), drawn, texts.flatten()]).unique()
            texts, weights, bias = torch.searchsorted(kept, texts), weights[kept], bias[kept]
        scores = functional.linear(features, weights, bias).log_softmax(2)
        excess = torch.zeros(())
        if not self._writings:
            merged, odds = (table[labellings, None] for table in self._loosening)
            own = scores.exp() * odds
            summed = torch.zeros_like(own).scatter_add(2, merged.expand_as(own), own)
            # PyTorch's gradient is that of the loss plus the summed probabilities, taken to be 1.
            scores, excess = summed.add(1e-20).log(), own.sum((1, 2))
        steps = torch.full_like(lengths, scores.shape[1])
        each = functional.ctc_loss(
            scores.transpose(0, 1), texts, steps, lengths, reduction="none", zero_infinity=True
        )
        return ((each - excess + excess.detach()) * (labellings != Labelling.NONE)).sum()

    @cached_property
    def _loosening(self) -> tuple[Tensor, Tensor]:
        """For each labelling: the class that each class counts as, and the odds that it may."""
        charset, device = self.network.charset, self.network.output.bias.device
        merged = torch.tensor(merged_classes(charset))
        accents = torch.tensor([False, *(not token.isascii() for token in charset.tokens)])
        odds = torch.where((merged == 0) | accents, _UNLABELLED, 1.0)
        odds[:, 0] = odds[Labelling.EXACT] = 1
        return merged.to(device), odds.to(device)

    def examples(self) -> dict[str, tuple[Tensor, ...]]:
        return {
            "convolve": (torch.zeros(2, HEIGHT, 64, 3),),
            "forward": (torch.zeros(2, 16, COLUMN),),
        }

    def arrays(self) -> dict[str, Array]:
        """The networks run in 8 bits, but for those of a user's own script."""
        network = copy.deepcopy(self.network)
        network.merge_parts()
        arrays = pack(network, self.examples())
        if set(self._scripts) <= set(SCRIPTS.values()):
            samples = [crops_of(batch)[:8].numpy() for batch in islice(self.batches(Random(0)), 16)]
            arrays |= optimize(arrays, "convolve", samples)
        if self._scripts == [LATIN]:
            arrays |= optimize_sequence(arrays, "forward")
        return arrays | self._tables
