"""How :class:`~scenetext.deep.spot.textproposals.TextProposals` learns to rank."""

from scenetext.classic.detect.linkage import Linkage
from scenetext.classic.detect.training import LetterRecipe


class TextProposalsRecipe(LetterRecipe):
    detector = Linkage
