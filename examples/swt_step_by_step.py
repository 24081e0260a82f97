"""The stroke width transform, from its building blocks. Writes swt_steps.png."""

import cv2
import numpy as np
from matplotlib.figure import Figure

import scenetext
from scenetext.classic.strokes import find_edges, stroke_components, trace_strokes
from scenetext.core.image import load_image

grey = cv2.cvtColor(load_image(scenetext.SAMPLE)[425:560, 600:890], cv2.COLOR_RGB2GRAY)
edges = find_edges(grey, 70)
dark, light = (trace_strokes(edges, polarity)[0] for polarity in (True, False))
labels, count = stroke_components(dark)

steps = [
    ("Grey", grey, "gray"),
    ("Canny edges", edges.mask, "gray"),
    ("Widths of dark strokes: even within a letter", np.ma.masked_equal(dark, 0), "turbo"),
    ("Widths of light strokes: only the gaps", np.ma.masked_equal(light, 0), "turbo"),
    (f"{count} components of like width", np.ma.masked_equal(labels, 0) % 10, "tab10"),
]
figure = Figure((10, 8), layout="constrained")
for place, (title, picture, colours) in enumerate(steps, 1):
    axes = figure.add_subplot(3, 2, place, title=title, xticks=[], yticks=[])
    axes.imshow(picture, colours, interpolation="nearest")
figure.savefig("swt_steps.png")
