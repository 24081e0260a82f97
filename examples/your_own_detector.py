"""Set a detector of your own beside ours. Writes report/index.html."""

import cv2
import numpy as np

import scenetext


class Smears:
    """Smear strong edges sideways, and take the blobs for words."""

    def detect(self, image):
        edges = cv2.morphologyEx(cv2.Canny(image, 200, 400), cv2.MORPH_CLOSE, np.ones((3, 9)))
        return [
            scenetext.Region([(x, y), (x + w, y), (x + w, y + h), (x, y + h)])
            for x, y, w, h, area in cv2.connectedComponentsWithStats(edges)[2][1:]
            if w > h > 8 and area > 0.4 * w * h
        ]


report = scenetext.benchmark([Smears(), "mser", "east"], ["synthetic"], limit=10, robustness=False)
print(report)
print(report.save("report"))
