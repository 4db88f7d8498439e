"""Reads the words in a scan or a photo, offline, with the OCR models that come with rapidocr."""

import io
import math
import threading
from functools import cache
from statistics import median
from typing import Any

from camel_core.errors import InputError
from camel_core.text import plural, shorten
from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.office import if_damaged
from camel_core.workspace.limits import MAX_PIXELS, MAX_SCANNED_PAGES, check_limit
from camel_core.workspace.printed.pages import write_pages
from camel_core.workspace.printed.runs import Run
from camel_core.workspace.progress import report

# The longer side of a page, as the models are shown it.
SCAN_PIXELS = 2000
# How sure the model must be of a line, or the person is told of it.
SURE_FROM = 0.8
_recognising = threading.Lock()


def read_picture(data: bytes, draft: Draft) -> None:
    from PIL import Image, ImageOps

    pages = []
    with if_damaged(f"{draft.name} is a picture that is damaged or too large. Save it again as PNG or JPEG."):
        file = Image.open(io.BytesIO(data))
        count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
        check_limit(draft.name, count, MAX_SCANNED_PAGES, "scanned pages")
        for number in range(count):
            report(f"Recognising the text of scanned page {number + 1} of {count}", number / count)
            file.seek(number)
            check_limit(draft.name, file.width * file.height, MAX_PIXELS, "pixels")
            picture = ImageOps.exif_transpose(file).convert("RGBA")
            # What is transparent would turn black, like the letters on it.
            picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
            pages.append([recognised(picture, draft, f"page {number + 1}" if count > 1 else "the picture")])
    if not any(runs for (runs,) in pages):
        raise InputError(
            f"No text was found in {draft.name}. Only the words in a picture are read, so give a sharp one."
        )
    draft.notes.insert(0, "Text recognition read it, and may have misread a letter or a digit.")
    draft.sizes.append(plural(count, "page"))
    write_pages(pages, draft, are_numbered=count > 1)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # A long screenshot would be shrunk until nothing could be read.
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.max_side_len": 2 * SCAN_PIXELS,
            "Global.use_cls": False,
        }
    )


def recognised(picture: Any, draft: Draft, where: str) -> list[Run]:
    """Gives a picture's runs of text, as they would stand if it were upright and straight."""
    picture = picture.copy()
    shrink = math.sqrt(SCAN_PIXELS**2 * 0.75 / (picture.width * picture.height))
    picture.thumbnail((picture.width * shrink, picture.height * shrink))
    try:
        with _recognising:
            found = _upright_reading(picture, _engine())
    except ImportError:
        raise InputError(
            f"{draft.name} is a scan, and text recognition is not installed. "
            'Run pip install ".[ocr]" in the folder of the studio.'
        ) from None
    if unsure := [text for _, text, score in found if score < SURE_FROM]:
        draft.notes.append(f"Hard to read on {where}: “{shorten(' … '.join(unsure), 100)}”.")
    slopes = [math.atan2(*(corners[1] - corners[0])[::-1]) for corners, text, _ in found if len(text) > 10]
    return [_run(corners, text.strip(), median(slopes or [0])) for corners, text, _ in found if text.strip()]


def _upright_reading(picture: Any, engine: Any) -> list[tuple[Any, str, float]]:
    """Gives each line's corners, its text and how sure that is. A page may lie on its side or upside down."""

    def reading(degrees: int) -> list[tuple[Any, str, float]]:
        result = engine(picture.rotate(degrees, expand=True), text_score=0)
        return (
            list(zip(result.boxes, result.txts, result.scores, strict=True))
            if getattr(result, "txts", None)
            else []
        )

    def sureness(lines: list[tuple[Any, str, float]]) -> float:
        return sum(len(text) * score for _, text, score in lines) / (
            sum(len(text) for _, text, _ in lines) or 1
        )

    if not (first := reading(0)):
        return []
    widths, heights = (
        sum(float(math.dist(corners[0], corners[other])) for corners, *_ in first) for other in (1, 3)
    )
    best = reading(90) if heights > widths else first
    if sureness(best) < 0.9:
        best = max(best, reading(270 if heights > widths else 180), key=sureness)
    return [line for line in best if line[2] >= 0.5]


def _run(corners: Any, text: str, slope: float) -> Run:
    xs = [float(x * math.cos(slope) + y * math.sin(slope)) for x, y in corners]
    ys = [float(y * math.cos(slope) - x * math.sin(slope)) for x, y in corners]
    margin = (max(ys) - min(ys)) * 0.2  # the boxes are drawn wider than their text
    return Run(text, min(xs) + margin, min(ys), max(xs) - margin, max(ys))
