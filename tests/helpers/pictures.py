"""Pictures whose text is known."""

import io
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scenetext.core import geometry


def font(size, name="DejaVuSans-Bold.ttf"):
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), size)


def sign(text, size=40, canvas=(480, 240), ink="black", ground="white", mode="RGB"):
    picture = Image.new(mode, canvas, ground)
    centre = canvas[0] / 2, canvas[1] / 2
    ImageDraw.Draw(picture).text(centre, text, ink, font(size), "mm", spacing=size // 2)
    return picture


def crop(text, size=32, name="DejaVuSans.ttf"):
    left, top, right, bottom = font(size, name).getbbox(text)
    picture = Image.new("RGB", (right - left + 8, bottom - top + 8), "white")
    ImageDraw.Draw(picture).text((4 - left, 4 - top), text, "black", font(size, name))
    return np.asarray(picture)


def encode(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def arc(centre, inner, outer, start, stop, points=9):
    """A band along the top of a circle, between angles from straight up."""
    angles = np.linspace(start, stop, points)
    rays = np.column_stack([np.sin(angles), -np.cos(angles)])
    return np.concatenate([rays * outer, rays[::-1] * inner]) + centre


def overlap(first, second):
    a, b = geometry.shapes([np.asarray(first, float), np.asarray(second, float)])
    return a.intersection(b).area / a.union(b).area
