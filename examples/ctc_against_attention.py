"""Two ways to align a word with its picture. Writes alignment.png.

CTC gives every column a character or a blank. Attention gives every character some columns.
"""

from matplotlib.figure import Figure

import scenetext
from scenetext.core.image import load_image

crop = load_image(scenetext.SAMPLE)[35:110, 235:440]
crnn, r2am = scenetext.create("crnn"), scenetext.create("r2am")
(columns,) = crnn.columns([crop])
frames = r2am.unroll(r2am.outputs([crop])[0])

figure = Figure((7, 7), layout="constrained")
top, middle, bottom = figure.subplots(3, subplot_kw={"xticks": []})
top.imshow(crop, aspect="auto")
top.set_yticks([])

seen = list(dict.fromkeys([0, *columns.argmax(axis=1)]))
middle.imshow(columns.T[seen], "Blues", aspect="auto")
middle.set_yticks(range(len(seen)), [["blank", *crnn.alphabet][c] for c in seen])
middle.set_title("CTC: each column's probabilities")

written = [["end", *r2am.alphabet][c] for c in frames.chances.argmax(axis=1)]
bottom.imshow(frames.attention[:, 1:-1], "Reds", aspect="auto")
bottom.set_yticks(range(len(written)), written)
bottom.set_title("Attention: where each step looks")
figure.savefig("alignment.png")
