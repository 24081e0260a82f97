"""Find a word without reading: phoc puts pictures and strings in one space."""

import scenetext
from scenetext.core.crops import straighten
from scenetext.core.image import load_image

photo = load_image(scenetext.SAMPLE)
regions = scenetext.create("mser").detect(photo)
crops = [straighten(photo, region.polygon) for region in regions]

phoc = scenetext.create("phoc")
for query in "coffee", "daily", "toffee", "bicycle":
    index, cosine = phoc.search(query, crops)[0]
    x, y = regions[index].polygon.mean(axis=0)
    print(f"{query}: most like the word at ({x:.0f}, {y:.0f}), with a cosine of {cosine:.2f}")
