"""Draw the bundled sample: signs over scikit-image's CC0 photo of a cup of coffee."""

from pathlib import Path

import matplotlib
import skimage.data
from PIL import Image, ImageDraw, ImageFont

FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")


def sign(lines, font, size, ink, ground, angle):
    face = ImageFont.truetype(FONTS / font, size)
    width = round(max(map(face.getlength, lines))) + 2 * size
    board = Image.new("RGBA", (width, round(size * (1.35 * len(lines) + 0.7))))
    pen = ImageDraw.Draw(board)
    pen.rounded_rectangle((0, 0, board.width - 1, board.height - 1), size // 3, ground, ink, 2)
    for row, line in enumerate(lines):
        pen.text((width / 2, size * (1.05 + 1.35 * row)), line, ink, face, anchor="mm")
    return board.rotate(angle, Image.Resampling.BICUBIC, expand=True)


photo = Image.fromarray(skimage.data.coffee()).resize((900, 600), Image.Resampling.LANCZOS)
for board, corner in [
    (sign(["Fresh Coffee"], "DejaVuSerif-Bold.ttf", 50, "#fff3d6", "#24160f", 4), (24, 14)),
    (
        sign(["OPEN DAILY", "from 7:30"], "DejaVuSans-Bold.ttf", 30, "white", "#14573b", 7),
        (20, 440),
    ),
    (sign(["Café crème", "€4.20"], "DejaVuSans.ttf", 36, "#3a2012", "#f6ecd9", -6), (590, 420)),
]:
    photo.paste(board, corner, board)
photo.save(Path(__file__).parent.parent / "data" / "samples" / "cafe.jpg", quality=88)
