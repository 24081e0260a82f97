"""The list of methods. Adding one takes an entry here."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

Task: TypeAlias = Literal["detect", "recognize", "spot"]
Family: TypeAlias = Literal["classic", "hybrid", "deep", "peer"]


@dataclass(frozen=True)
class MethodInfo:
    """A method's entry. ``factory`` and ``recipe`` are ``module:name`` within this package."""

    name: str
    task: Task
    family: Family
    year: int | None
    reference: str
    factory: str
    recipe: str | None = None
    #: Other tasks that it can do.
    also: tuple[Task, ...] = ()


def _ours(
    name: str, factory: str, year: int | None, reference: str, hybrid: bool = False
) -> MethodInfo:
    """The module's place gives the task and family, and where the recipe is: in the ``recipes``
    beside a classical method, and in ``MODULE_training`` for a network."""
    module, _, kind = factory.partition(":")
    family, task = cast(tuple[Family, Task], module.split(".")[:2])
    beside = f"classic.{task}.recipes" if family == "classic" else f"{module}_training"
    recipe = f"{beside}:{kind}Recipe"
    return MethodInfo(name, task, "hybrid" if hybrid else family, year, reference, factory, recipe)


ENTRIES = [
    _ours(
        "swt",
        "classic.detect.swt:SWT",
        2010,
        "Epshtein, Ofek and Wexler 2010, Detecting text in natural scenes with stroke width "
        "transform",
    ),
    _ours(
        "mser",
        "classic.detect.mser:MSER",
        2010,
        "Neumann and Matas 2010, A method for text localization and recognition in real-world "
        "images",
    ),
    _ours(
        "hog-ferns",
        "classic.detect.windows:HOGFerns",
        2011,
        "Wang, Babenko and Belongie 2011, End-to-end scene text recognition",
    ),
    _ours(
        "hog-svm",
        "classic.detect.windows:HOGSVM",
        2012,
        "Mishra et al. 2012, Top-down and bottom-up cues for scene text recognition",
    ),
    _ours(
        "er",
        "classic.detect.er:ER",
        2012,
        "Neumann and Matas 2012, Real-time scene text localization and recognition",
    ),
    _ours(
        "mser-cluster",
        "classic.detect.mser_cluster:MSERCluster",
        2014,
        "Yin et al. 2014, Robust text detection in natural scene images",
    ),
    _ours(
        "fastext",
        "classic.detect.fastext:FASText",
        2015,
        "Bušta et al. 2015, FASText: efficient unconstrained scene text detector",
    ),
    _ours(
        "canny-text",
        "classic.detect.canny_text:CannyText",
        2016,
        "Cho et al. 2016, Canny text detector: fast and robust scene text localization algorithm",
    ),
    _ours(
        "ctpn",
        "deep.detect.ctpn:CTPN",
        2016,
        "Tian et al. 2016, Detecting text in natural image with connectionist text proposal "
        "network",
    ),
    _ours(
        "fcrn",
        "deep.detect.fcrn:FCRN",
        2016,
        "Gupta et al. 2016, Synthetic data for text localisation in natural images",
    ),
    _ours(
        "textboxes",
        "deep.detect.textboxes:TextBoxes",
        2017,
        "Liao et al. 2017, TextBoxes: a fast text detector with a single deep neural network",
    ),
    _ours(
        "seglink",
        "deep.detect.seglink:SegLink",
        2017,
        "Shi et al. 2017, Detecting oriented text in natural images by linking segments",
    ),
    _ours(
        "east",
        "deep.detect.east:EAST",
        2017,
        "Zhou et al. 2017, EAST: an efficient and accurate scene text detector",
    ),
    _ours(
        "rrpn",
        "deep.detect.rrpn:RRPN",
        2018,
        "Ma et al. 2018, Arbitrary-oriented scene text detection via rotation proposals",
    ),
    _ours(
        "textboxes++",
        "deep.detect.textboxes:TextBoxesPlusPlus",
        2018,
        "Liao et al. 2018, TextBoxes++: a single-shot oriented scene text detector",
    ),
    _ours(
        "pixellink",
        "deep.detect.pixellink:PixelLink",
        2018,
        "Deng et al. 2018, PixelLink: detecting scene text via instance segmentation",
    ),
    _ours(
        "corner",
        "deep.detect.corner:Corner",
        2018,
        "Lyu et al. 2018, Multi-oriented scene text detection via corner localization and region "
        "segmentation",
    ),
    _ours(
        "psenet",
        "deep.detect.psenet:PSENet",
        2018,
        "Li et al. 2018, Shape robust text detection with progressive scale expansion network",
    ),
    _ours(
        "scout",
        "deep.detect.scout:Scout",
        None,
        "psenet, run only where a small network of our own design suspects text",
    ),
    _ours(
        "mser-cnn",
        "deep.detect.mser_cnn:MSERCNN",
        2014,
        "Huang et al. 2014, Robust scene text detection with CNN induced MSER trees",
        hybrid=True,
    ),
    _ours(
        "plex",
        "classic.recognize.plex:PLEX",
        2011,
        "Wang, Babenko and Belongie 2011, End-to-end scene text recognition",
    ),
    _ours(
        "crf",
        "classic.recognize.crf:CRF",
        2012,
        "Mishra et al. 2012, Scene text recognition using higher order language priors",
    ),
    _ours(
        "photoocr",
        "classic.recognize.photoocr:PhotoOCR",
        2013,
        "Bissacco et al. 2013, PhotoOCR: reading text in uncontrolled conditions",
    ),
    _ours(
        "strokelets",
        "classic.recognize.strokelets:Strokelets",
        2014,
        "Yao et al. 2014, Strokelets: a learned multi-scale representation for scene text "
        "recognition",
    ),
    _ours(
        "phoc",
        "classic.recognize.phoc:PHOC",
        2014,
        "Almazán et al. 2014, Word spotting and recognition with embedded attributes",
    ),
    _ours(
        "dictnet",
        "deep.recognize.dictnet:DictNet",
        2014,
        "Jaderberg et al. 2014, Synthetic data and artificial neural networks",
    ),
    _ours(
        "charnet-crf",
        "deep.recognize.charnet_crf:CharNetCRF",
        2015,
        "Jaderberg et al. 2015, Deep structured output learning",
    ),
    _ours(
        "r2am",
        "deep.recognize.r2am:R2AM",
        2016,
        "Lee and Osindero 2016, Recursive recurrent nets with attention modeling",
    ),
    _ours(
        "rare",
        "deep.recognize.rare:RARE",
        2016,
        "Shi et al. 2016, Robust scene text recognition with automatic rectification",
    ),
    _ours(
        "edit-prob",
        "deep.recognize.edit_prob:EditProb",
        2018,
        "Bai et al. 2018, Edit probability for scene text recognition",
    ),
    _ours(
        "crnn",
        "deep.recognize.crnn:CRNN",
        2016,
        "Shi, Bai and Yao 2016, An end-to-end trainable neural network for image-based sequence "
        "recognition",
    ),
    MethodInfo(
        "crnn-english",
        "recognize",
        "deep",
        2016,
        "crnn's weights, decoded under a prior for English words",
        "deep.recognize.crnn_english:EnglishCRNN",
    ),
    _ours(
        "textproposals",
        "deep.spot.textproposals:TextProposals",
        2017,
        "Gómez and Karatzas 2017, TextProposals: a text-specific selective search algorithm",
        hybrid=True,
    ),
    _ours(
        "fots",
        "deep.spot.fots:FOTS",
        2018,
        "Liu et al. 2018, FOTS: fast oriented text spotting with a unified network",
    ),
    MethodInfo(
        "rapidocr",
        "spot",
        "peer",
        None,
        "RapidOCR, with PaddleOCR's PP-OCRv6 models",
        "compare.peers.rapidocr:RapidOCR",
        also=("detect", "recognize"),
    ),
    MethodInfo(
        "tesseract",
        "spot",
        "peer",
        None,
        "Tesseract, with its English model",
        "compare.peers.tesseract:Tesseract",
        also=("detect", "recognize"),
    ),
    MethodInfo(
        "opencv-swt",
        "detect",
        "peer",
        None,
        "OpenCV's stroke width transform",
        "compare.peers.opencv:OpenCVSWT",
    ),
    MethodInfo(
        "opencv-er",
        "detect",
        "peer",
        None,
        "OpenCV's extremal region filter",
        "compare.peers.opencv:OpenCVER",
    ),
]
