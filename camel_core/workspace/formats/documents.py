"""Reads what word processors save, and e-books: DOCX, ODT and EPUB. Also PPT and ODP slides."""

from collections.abc import Iterable, Iterator
from string import ascii_lowercase
from typing import Any

from camel_core.errors import InputError
from camel_core.workspace.draft import Draft
from camel_core.workspace.formats.document_xml import prepare_for_anydoc
from camel_core.workspace.formats.office import ZIP, if_damaged, locked
from camel_core.workspace.tables.sheet import Area

_ROMAN = {
    1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix",
    5: "v", 4: "iv", 1: "i",
}  # fmt: skip


def read_document(data: bytes, draft: Draft) -> None:
    """Adds a document's body to the draft, then its headers, footers and comments. Notes any pictures."""
    import anydoc

    margins: dict[str, list[str]] = {}
    with if_damaged(f"{draft.name} is damaged, and cannot be read. Save it again as DOCX or PDF."):
        try:
            if data.startswith(ZIP):
                data, margins = prepare_for_anydoc(data, draft)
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
        self._pending_notes: list[str] = []

    def write(self, blocks: Iterable[Any], label: str = "") -> None:
        """Writes blocks in order. `label` is the number or bullet that goes before the first."""
        for block in blocks:
            if block.kind == "heading":
                self._draft.heading(label + self._text(block.content), block.level)
            elif block.kind == "list":
                for item_label, item in _labelled_items(block.list):
                    self.write(item.blocks, item_label)
            elif block.kind == "table":
                self._table(block.table)
            elif block.kind == "block_quote":
                self.write(block.blocks, label)
            elif text := self._flat([block]):
                self._draft.paragraph(label + text)
            label = ""
            while self._pending_notes:
                note = self._pending_notes.pop(0)
                self._draft.paragraph(f"[^{self._numbers[note]}]: {self._flat(self._notes[note].blocks)}")

    def _table(self, table: Any) -> None:
        """Writes a table or, if it only lays out the page, the blocks in it."""
        blocks = [block for row in table.grid for slot in row if slot.cell for block in slot.cell.blocks]
        is_a_frame = len(table.grid) == 1 and any(block.kind in ("table", "heading") for block in blocks)
        if is_a_frame or all(len(row) == 1 for row in table.grid):
            self.write(blocks)
            return
        rows = [[self._flat(slot.cell.blocks) if slot.cell else "" for slot in row] for row in table.grid]
        merged = [
            Area(top, left, top + slot.cell.row_span - 1, left + slot.cell.col_span - 1)
            for top, row in enumerate(table.grid)
            for left, slot in enumerate(row)
            if slot.cell and slot.cell.row_span * slot.cell.col_span > 1
        ]
        self._draft.table(rows, merged)

    def _flat(self, blocks: Iterable[Any]) -> str:
        """Returns blocks as one text, as for a cell or a footnote."""
        texts = []
        for block in blocks:
            if block.kind == "list":
                texts += [label + self._flat(item.blocks) for label, item in _labelled_items(block.list)]
            elif block.kind == "table":
                texts.append("; ".join(map(self._flat_row, block.table.grid)))
            elif block.kind == "math":
                texts.append(f"${block.text}$")
            else:
                texts.append(block.text or self._text(block.content or []) or self._flat(block.blocks or []))
        return "\n".join(filter(None, texts))

    def _flat_row(self, row: Iterable[Any]) -> str:
        cells = (self._flat(slot.cell.blocks) for slot in row if slot.cell)
        return ", ".join(filter(None, cells))

    def _text(self, inlines: Iterable[Any]) -> str:
        return "".join(map(self._inline, inlines)).strip()

    def _inline(self, inline: Any) -> str:
        """Returns an inline element's text. A footnote's first reference numbers it and queues it."""
        if inline.kind == "text" and inline.style.strike:
            self._draft.leave_out(inline.text, "Struck-through text")
            return ""
        if inline.kind == "link":
            return "".join(map(self._inline, inline.content))
        if inline.kind == "note_ref" and inline.note_id in self._notes:
            if inline.note_id not in self._numbers:
                self._numbers[inline.note_id] = len(self._numbers) + 1
                self._pending_notes.append(inline.note_id)
            return f"[^{self._numbers[inline.note_id]}]"
        if inline.kind == "checkbox":
            return "[x] " if inline.checked else "[ ] "
        if inline.kind == "image":
            return f" [Picture: {inline.alt}] " if inline.alt else ""
        if inline.kind == "math":
            return f"${inline.text}$"
        return "\n" if inline.kind == "line_break" else inline.text or ""


def _labelled_items(listing: Any) -> Iterator[tuple[str, Any]]:
    """Yields (bullet or number, item) for each item of a list."""
    for number, item in enumerate(listing.items, listing.start):
        yield f"{item.marker_label or _list_label(listing.marker, number)} ", item


def _list_label(marker: str, number: int) -> str:
    """Writes an item's number in its list's style, such as "3.", "c." or "III."."""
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
