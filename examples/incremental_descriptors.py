"""Follow one letter up the tree of extremal regions. Its descriptors come with the tree: when two
regions merge, theirs are added, and no pixel is looked at again."""

import cv2
import numpy as np

from scenetext.classic.component_tree import component_tree

grey = np.full((60, 100), 230, np.uint8)
cv2.putText(grey, "Bo", (10, 46), cv2.FONT_HERSHEY_SIMPLEX, 1.6, 20, 3)
tree = component_tree(cv2.GaussianBlur(grey, (0, 0), 1.5) // 16 * 16)

print("threshold   area  perimeter  holes  crossings  box")
x, y = np.argwhere(grey.T < 128)[0]  # the leftmost ink
region = tree.pixels[y, x + 2]
while region != tree.parent[region]:
    print(
        f"{tree.level[region]:9} {tree.area[region]:6} {tree.perimeter[region]:10}"
        f"{1 - tree.euler[region]:7} {tree.crossings[region]:10}  {tree.boxes[region]}"
    )
    region = tree.parent[region]
