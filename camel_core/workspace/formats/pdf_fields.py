"""Gives what was filled into a PDF's page: the values of a form's fields, and what was typed onto it."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

from pypdfium2 import raw as pdfium

# Left, top, right and bottom, with y growing downwards.
Box = tuple[float, float, float, float]
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)


def filled_in(document: Any, page: Any) -> Iterator[tuple[str, Box]]:
    rectangle = pdfium.FS_RECTF()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        mark = pdfium.FPDFPage_GetAnnot(page, index)
        text = "" if pdfium.FPDFAnnot_GetFlags(mark) & _UNSEEN else _words_of(mark, document.formenv)
        pdfium.FPDFAnnot_GetRect(mark, rectangle)
        pdfium.FPDFPage_CloseAnnot(mark)
        if text.strip():
            left, right = sorted([rectangle.left, rectangle.right])
            top, bottom = sorted([-rectangle.top, -rectangle.bottom])
            yield " ".join(text.split()), (left, top, right, bottom)


def _words_of(mark: Any, form: Any) -> str:
    subtype = pdfium.FPDFAnnot_GetSubtype(mark)
    if subtype == pdfium.FPDF_ANNOT_FREETEXT:
        return _string(pdfium.FPDFAnnot_GetStringValue, mark, b"Contents")
    if subtype != pdfium.FPDF_ANNOT_WIDGET or not form:
        return ""
    if pdfium.FPDFAnnot_GetFormFieldType(form, mark) in _TICKED:
        return "[x]" if pdfium.FPDFAnnot_IsChecked(form, mark) else "[ ]"
    return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, mark)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(size := getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
