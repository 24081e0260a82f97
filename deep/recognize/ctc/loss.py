"""The loss of a CTC network."""

import torch
from torch import Tensor
from torch.nn import functional

from scenetext.core.text.charset import Charset
from scenetext.deep.recognize.batches import WordBatch
from scenetext.deep.recognize.targets import loosened


def ctc_loss(scores: Tensor, batch: WordBatch, charset: Charset) -> Tensor:
    """Return the CTC loss of a batch, summed over its crops."""
    scores, texts = loosened(scores, batch, charset)
    return functional.ctc_loss(
        scores.transpose(0, 1),
        torch.tensor([c for text in texts for c in text], dtype=torch.long, device=scores.device),
        torch.full((len(texts),), scores.shape[1]),
        torch.tensor([len(text) for text in texts]),
        reduction="sum",
        zero_infinity=True,
    )
