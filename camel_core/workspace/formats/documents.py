"""Reads what word processors save, and e-books: DOCX, ODT and EPUB. Also PPT and ODP slides."""

from collections.abc import Iterable, Iterator
from itertools import count
from string import ascii_lowercase
from typing import Any

from camel_core.errors import InputError
from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.document_xml import prepared
from camel_core.workspace.formats.office import ZIP, if_damaged, locked
from camel_core.workspace.tables.sheet import Area, Sheet, shown_rows

_ROMAN = {
    1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix",
    5: "v", 4: "iv", 1: "i",
}  # fmt: skip


def read_document(data: bytes, draft: Draft) -> None:
    import anydoc

    margins: dict[str, list[str]] = {}
    with if_damaged(f"{draft.name} is damaged, and cannot be read. Save it again as DOCX or PDF."):
        try:
            if data.startswith(ZIP):
                data, margins = prepared(data, draft)
            document = anydoc.to_document(data)
        except anydoc.EncryptedError:
            raise locked(draft.name) from None
        except anydoc.ResourceLimitError:
            raise InputError(
                f"{draft.name} is too large or too deeply nested. Give only the part that matters."
            ) from None
    _Writer(draft, document.notes).write(document.blocks)
    for kind, texts in margins.items():
        draft.place(kind)
        for text in dict.fromkeys(texts):
            draft.paragraph(text)
    if any(asset.media_type.startswith("image/") for asset in document.assets):
        draft.notes.append("Its pictures are not read. To have the words in one read, attach it by itself.")


class _Writer:
    """Writes anydoc's blocks to a draft. Each footnote follows the block that refers to it."""

    def __init__(self, draft: Draft, notes: list[Any]) -> None:
        self._draft = draft
        self._notes = {note.id: note for note in notes}
        self._numbers: dict[str, int] = {}
        self._waiting: list[str] = []

    def write(self, blocks: Iterable[Any], label: str = "") -> None:
        """`label` is the number or bullet that goes before the first block."""
        for block in blocks:
            if block.kind == "heading":
                self._draft.heading(label + self._text(block.content))
            elif block.kind == "list":
                for item, own_label in zip(block.list.items, _labels(block.list), strict=False):
                    self.write(item.blocks, own_label)
            elif block.kind == "table":
                self._table(block.table)
            elif block.kind == "block_quote":
                self.write(block.blocks, label)
            elif text := self._flat([block]):
                self._draft.paragraph(label + text)
            label = ""
            while self._waiting:
                note = self._waiting.pop(0)
                self._draft.paragraph(f"[^{self._numbers[note]}]: {self._flat(self._notes[note].blocks)}")

    def _table(self, table: Any) -> None:
        cells = [slot.cell for row in table.grid for slot in row if slot.cell]
        holds_more = any(block.kind in ("table", "heading") for cell in cells for block in cell.blocks)
        if (len(table.grid) == 1 and holds_more) or all(
            len(row) == 1 for row in table.grid
        ):  # it only lays a page out
            return self.write(block for cell in cells for block in cell.blocks)
        rows = [[self._flat(slot.cell.blocks) if slot.cell else "" for slot in row] for row in table.grid]
        merged = [
            Area(top, left, top + cell.row_span - 1, left + cell.col_span - 1)
            for top, row in enumerate(table.grid)
            for left, slot in enumerate(row)
            if (cell := slot.cell) and cell.row_span * cell.col_span > 1
        ]
        return self._draft.table(Sheet("", shown_rows(rows, self._draft.name), merged))

    def _flat(self, blocks: Iterable[Any]) -> str:
        """Gives blocks as one text, as for a cell or a footnote."""
        texts = []
        for block in blocks:
            if block.kind == "list":
                items = zip(block.list.items, _labels(block.list), strict=False)
                texts += [label + self._flat(item.blocks) for item, label in items]
            elif block.kind == "table":
                rows = (
                    [self._flat(slot.cell.blocks) for slot in row if slot.cell] for row in block.table.grid
                )
                texts.append("; ".join(", ".join(filter(None, row)) for row in rows))
            elif block.kind == "math":
                texts.append(f"${block.text}$")
            else:
                texts.append(block.text or self._text(block.content or []) or self._flat(block.blocks or []))
        return "\n".join(filter(None, texts))

    def _text(self, inlines: Iterable[Any]) -> str:
        return "".join(map(self._inline, inlines)).strip()

    def _inline(self, inline: Any) -> str:
        if inline.kind == "text" and inline.style.strike:
            self._draft.leave_out(inline.text, "Struck-through text")
            return ""
        if inline.kind == "link":
            return "".join(map(self._inline, inline.content))
        if inline.kind == "note_ref" and inline.note_id in self._notes:
            if inline.note_id not in self._numbers:
                self._numbers[inline.note_id] = len(self._numbers) + 1
                self._waiting.append(inline.note_id)
            return f"[^{self._numbers[inline.note_id]}]"
        if inline.kind == "checkbox":
            return "[x] " if inline.checked else "[ ] "
        if inline.kind == "image":
            return f" [Picture: {inline.alt}] " if inline.alt else ""
        return {"math": f"${inline.text}$", "line_break": "\n"}.get(inline.kind) or inline.text or ""


def _labels(items: Any) -> Iterator[str]:
    """Gives what stands before each item of a list."""
    for item, number in zip(items.items, count(items.start), strict=False):
        yield f"{item.marker_label or _label(items.marker, number)} "


def _label(marker: str, number: int) -> str:
    if marker == "bullet":
        return "•"
    label = str(number)
    if marker.endswith("alpha") and 0 < number < 1000:
        label = ascii_lowercase[(number - 1) % 26] * ((number - 1) // 26 + 1)
    elif marker.endswith("roman") and 0 < number < 4000:
        label = ""
        for value, letters in _ROMAN.items():
            times, number = divmod(number, value)
            label += letters * times
    return f"{label.upper() if marker.startswith('upper') else label}."
