"""The data sets of the Robust Reading Competition, in the folders that its downloads unpack to."""

from functools import partial
from pathlib import Path

from scenetext.data.datasets.annotations import parse_label
from scenetext.data.datasets.files import need, read_crops, read_photos
from scenetext.data.datasets.samples import Crop, Photo

parse_box = partial(parse_label, count=4)
parse_quadrilateral = partial(parse_label, count=8)


def icdar2013_photos(root: Path, split: str) -> list[Photo]:
    part = "Challenge2_Training" if split == "train" else "Challenge2_Test"
    truth = need(root / f"{part}_Task1_GT")
    return read_photos(root / f"{part}_Task12_Images", lambda p: truth / f"gt_{p.stem}.txt", parse_box)


def icdar2013_crops(root: Path, split: str) -> list[Crop]:
    if split == "train":
        return read_crops(root / "Challenge2_Training_Task3_Images_GT")
    return read_crops(root / "Challenge2_Test_Task3_Images", root / "Challenge2_Test_Task3_GT.txt")


def icdar2015_photos(root: Path, split: str) -> list[Photo]:
    part = "ch4_training" if split == "train" else "ch4_test"
    truth = need(
        root / f"{part}_localization_transcription_gt"
        if split == "train"
        else root / "Challenge4_Test_Task1_GT"
    )
    return read_photos(
        root / f"{part}_images",
        lambda p: truth / f"gt_{p.stem}.txt",
        parse_quadrilateral,
        lambda p: root / f"{part}_vocabularies_per_image" / f"voc_{p.stem}.txt",
    )


def icdar2015_crops(root: Path, split: str) -> list[Crop]:
    if split == "train":
        return read_crops(root / "ch4_training_word_images_gt")
    return read_crops(root / "ch4_test_word_images_gt", root / "Challenge4_Test_Task3_GT.txt")
