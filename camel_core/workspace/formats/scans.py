"""Reads the words in a scan or a photo, offline, with the OCR models that come with rapidocr."""

import io
import math
import threading
from functools import cache
from statistics import median
from typing import Any, NamedTuple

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
# A line with less confidence than this is named in a note.
MIN_CONFIDENCE = 0.8
_recognising = threading.Lock()


class _Line(NamedTuple):
    # Four points, clockwise from the top left.
    corners: Any
    text: str
    confidence: float


def read_picture(data: bytes, draft: Draft) -> None:
    """Adds the words in a picture, or in each page of a TIFF file, to the draft."""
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
    """Loads the OCR engine, with its check for upside-down lines off."""
    from rapidocr import RapidOCR

    params = {
        "Global.log_level": "critical",
        "Global.max_side_len": 2 * SCAN_PIXELS,  # by default, a long screenshot shrinks until it is illegible
        "Global.use_cls": False,
    }
    return RapidOCR(params=params)


def recognised(picture: Any, draft: Draft, where: str) -> list[Run]:
    """Returns a picture's runs of text by OCR, upright and straight. Notes unsure ones under `where`."""
    picture = picture.copy()
    largest_area = SCAN_PIXELS**2 * 0.75
    scale = math.sqrt(largest_area / (picture.width * picture.height))
    picture.thumbnail((picture.width * scale, picture.height * scale))
    try:
        with _recognising:
            lines = _upright_lines(picture)
    except ImportError:
        raise InputError(
            f"{draft.name} is a scan, and text recognition is not installed. "
            'Run pip install ".[ocr]" in the folder of the studio.'
        ) from None
    if unsure := [line.text for line in lines if line.confidence < MIN_CONFIDENCE]:
        draft.notes.append(f"Hard to read on {where}: “{shorten(' … '.join(unsure), 100)}”.")
    top_edges = [line.corners[1] - line.corners[0] for line in lines if len(line.text) > 10]
    slope = median([math.atan2(y, x) for x, y in top_edges] or [0])
    return [_straightened(line, slope) for line in lines if line.text.strip()]


def _upright_lines(picture: Any) -> list[_Line]:
    """Recognises a picture's lines. Retries at 90° if they are vertical, and upside down if unsure."""
    lines = _recognise_rotated(picture, 0)
    if not lines:
        return []
    width = sum(math.dist(line.corners[0], line.corners[1]) for line in lines)
    height = sum(math.dist(line.corners[0], line.corners[3]) for line in lines)
    degrees = 90 if height > width else 0
    if degrees:
        lines = _recognise_rotated(picture, degrees)
    if _mean_confidence(lines) < 0.9:
        lines = max(lines, _recognise_rotated(picture, degrees + 180), key=_mean_confidence)
    return [line for line in lines if line.confidence >= 0.5]


def _recognise_rotated(picture: Any, degrees: int) -> list[_Line]:
    result = _engine()(picture.rotate(degrees, expand=True), text_score=0)
    if not getattr(result, "txts", None):
        return []
    return list(map(_Line, result.boxes, result.txts, result.scores))


def _mean_confidence(lines: list[_Line]) -> float:
    characters = sum(len(line.text) for line in lines)
    return sum(len(line.text) * line.confidence for line in lines) / max(characters, 1)


def _straightened(line: _Line, slope: float) -> Run:
    """Makes a run of a line, turned back by the page's slope in radians."""
    xs = [float(x * math.cos(slope) + y * math.sin(slope)) for x, y in line.corners]
    ys = [float(y * math.cos(slope) - x * math.sin(slope)) for x, y in line.corners]
    margin = (max(ys) - min(ys)) * 0.2  # the boxes are drawn wider than their text
    return Run(line.text.strip(), min(xs) + margin, min(ys), max(xs) - margin, max(ys))
