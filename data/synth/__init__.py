"""Synthetic words and scenes.

References
----------
Jaderberg, Simonyan, Vedaldi and Zisserman (2014). Synthetic data and artificial neural networks
for natural scene text recognition.

Gupta, Vedaldi and Zisserman (2016). Synthetic data for text localisation in natural images. We
place text by the smoothness of a photo alone, with no depth map and no Poisson blending.
"""

from scenetext.data.synth.materials import Materials
from scenetext.data.synth.scenes import Scene, make_scene
from scenetext.data.synth.words import WordCrop, make_word

__all__ = ["Materials", "Scene", "WordCrop", "make_scene", "make_word"]
