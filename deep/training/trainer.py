"""The one training loop for every network."""

import os
import statistics
import time
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from scenetext.core.cores import thread_count
from scenetext.core.errors import SceneTextError
from scenetext.data.runs import Run, describe
from scenetext.data.store import Weights, load_weights, shipped
from scenetext.deep.networks.packing import find_device, to_arrays
from scenetext.deep.training.loader import load_batches
from scenetext.deep.training.optimizer import Optimizers
from scenetext.deep.training.recipe import MultiTask, Recipe
from scenetext.deep.training.replay import bundles, replay

_VALIDATIONS = 5  # in a run, shared among its methods
_SHORTEST = 15  # seconds between validations, which take several themselves
_CHECKPOINTS = 20  # in a run, and at least one a minute
_NOISE = 0.01  # later weights are kept unless they validate this far below the best
_WARM_UP = 60  # steps


@dataclass
class _State:
    """How far a run has come. A checkpoint keeps it."""

    identity: dict[str, Any]
    seconds: float = 0.0
    steps: int = 0
    samples: int = 0
    validated: float = 0.0
    best: float = -1.0
    origin: str = ""
    earlier: list[dict[str, Any]] = field(default_factory=list)


def learning_rate(peak: float, step: int, done: float) -> float:
    """Warm up, hold, and fall in a straight line over the last 70% of the time."""
    return peak * min(1, (step + 1) / _WARM_UP) * min(1, max(1 - done, 0) / 0.7 + 0.005)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())


class Trainer:
    """Trains for a time budget, and keeps the weights that validate best.

    ``recipes`` are those of the run's methods. If the run's folder holds a checkpoint, training
    goes on from there.
    """

    def __init__(self, recipes: Sequence[type[Recipe[Any]]], run: Run) -> None:
        # Batches of many widths need more compiled CPU kernels than the caches hold by default.
        for variable in "ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY":
            os.environ.setdefault(variable, "8192")
        self.run = run
        self.device = find_device(run.device)
        self.checkpoint = run.folder / "checkpoint.safetensors"
        torch.manual_seed(run.seed)

        MultiTask.check(recipes, run.methods)
        self.methods = list(run.methods)
        self.method = ",".join(self.methods)
        starts = {method: load_weights(method, path) for method, path in run.start.items()}
        start = starts.get(self.methods[0])
        data = {part.name: len(part.train) for part in run.corpus.parts}
        self.state = _State({"data": data, "start": start.digest() if start else "scratch"})
        if run.corpus.own:
            self.state.identity["labels"] = zlib.crc32("\n".join(run.corpus.texts()).encode())
        if run.backbone:
            self.state.identity["backbone"] = run.backbone
        if saved := self._saved():
            starts = {method: saved.member(method) for method in self.methods}
        self.tasks = MultiTask(
            [kind(run, starts.get(name)) for name, kind in zip(self.methods, recipes, strict=True)]
        )
        self.recipe = recipe = self.tasks.lead
        self.state.earlier = start.card["runs"] if start else list(recipe.earlier)
        self.state.origin = start.digest() if start else recipe.origin
        self.network = self.tasks.network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.rate = run.rate or recipe.rate / (5 if start else 1)
        self.mixed = _has_bfloat16(self.device)
        precision = torch.bfloat16 if self.mixed else torch.float32
        self.optimizer = Optimizers(self.network, recipe.decay, precision)
        if saved:
            self.optimizer.load(saved.arrays)
            self.state = _State(**saved.card)
            run.monitor.note(f"Resuming at {self.state.seconds / 60:.1f} minutes")

    def _saved(self) -> Weights | None:
        if not self.checkpoint.exists():
            if self.run.weights.exists():
                raise SceneTextError(f"{self.run.weights} exists; choose another folder with --out")
            return None
        saved = load_weights(self.method, self.checkpoint, "checkpoint")
        identity, then = self.state.identity, saved.card["identity"]
        from_shipped = self.run.start.get(self.methods[0]) == shipped(self.methods[0])
        if from_shipped and then["start"] != "scratch":  # an upgrade may have replaced those
            identity = identity | {"start": then["start"]}
        if then != identity:
            raise SceneTextError(
                f"{self.run.folder} holds a run with other data or starting weights; "
                "choose another folder with --out"
            )
        return saved

    def train(self) -> None:
        run, state = self.run, self.state
        torch.set_num_threads(thread_count(run.threads))
        torch.backends.cuda.matmul.allow_tf32 = True
        if not state.steps and run.start:
            run.monitor.note(f"Before training: {describe(self._scores(run.start))}")
        with closing(self._batches()) as batches:
            self._learn(batches)
        if state.validated < state.seconds:
            self._validate()

    def _batches(self) -> Generator[Any, None, None]:
        where = f"{self.run.seed} {self.state.steps}", self.run.workers, self.device
        if not (self.recipe.replays and self.device.type == "cuda"):
            return load_batches(self.tasks.batches, *where)
        source = load_batches(lambda rng: bundles(self.tasks.batches(rng)), *where, ordered=False)
        return replay(source, self.device)

    def _learn(self, batches: Iterator[Any]) -> None:
        run, state, budget = self.run, self.state, self.run.minutes * 60
        interval = max(budget / max(_VALIDATIONS // len(self.methods), 1), _SHORTEST)
        saved_at, average = state.seconds, None
        while state.seconds < budget:
            began = time.monotonic()
            batch = next(batches)
            loss = self._step(batch, learning_rate(self.rate, state.steps, state.seconds / budget))
            average = (
                loss if average is None else average + (loss - average) / min(200, state.steps)
            )
            state.samples += len(batch)
            state.seconds += time.monotonic() - began
            run.monitor.advance(
                min(state.seconds / budget, 1), f"{state.samples:,} samples, loss {average:.3f}"
            )
            if state.seconds - saved_at >= min(60, budget / _CHECKPOINTS):
                self._save_checkpoint()
                saved_at = state.seconds
            if state.seconds - state.validated >= interval:
                self._validate()

    def _step(self, batch: Any, rate: float) -> float:
        torch.set_flush_denormal(True)  # tiny gradients are slow to compute with
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.mixed):
            loss = self.tasks.loss(batch, self.device)
        loss.backward()
        torch.set_flush_denormal(False)
        norm = torch.nn.utils.clip_grad_norm_(self.network.parameters(), self.recipe.clip)
        self.optimizer.step(rate)
        if not norm.isfinite():  # asked last, since it waits for a GPU
            raise SceneTextError("training diverged; run it again with a lower --rate")
        self.state.steps += 1
        return loss.item()

    def _save_checkpoint(self) -> None:
        arrays = to_arrays(self.network.state_dict() | self.optimizer.state)
        saved = Weights(self.method, arrays, self.tasks.config, asdict(self.state), "checkpoint")
        saved.save(self.checkpoint)

    def _scores(self, files: dict[str, Path]) -> dict[str, float]:
        return {
            f"{method} {part}" if len(files) > 1 else part: score
            for method, file in files.items()
            for part, score in self.run.score(method, file).items()
        }

    def _validate(self) -> None:
        run, state, recipe = self.run, self.state, self.recipe
        state.validated = state.seconds
        record = state.identity | {
            "start": state.origin,
            "recipe": {"rate": self.rate, "decay": recipe.decay, "seed": run.seed},
            "minutes": round(state.seconds / 60, 1),
            "threads": thread_count(run.threads),
            "device": self.device.type,
            "samples": state.samples,
        }
        if len(self.methods) > 1:
            record["together"] = self.methods
        card = {"runs": [*state.earlier, record]}
        weights = Weights(self.method, self.tasks.arrays(), self.tasks.config, card)
        candidate = run.folder / "candidate.safetensors"
        weights.save(candidate)
        record["validation"] = scores = self._scores(dict.fromkeys(self.methods, candidate))
        candidate.unlink()
        state.best = max(state.best, score := statistics.mean(scores.values()))
        if kept := score >= state.best - _NOISE:
            weights.save(run.weights)
        self._save_checkpoint()
        run.monitor.note(f"At {record['minutes']} minutes: {describe(scores)}" + " (saved)" * kept)
