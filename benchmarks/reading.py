"""Reading a long PDF and large sheets, at two sizes, beside the bare library. In seconds of CPU time."""

import csv
import io
import random
import textwrap
import time
from argparse import ArgumentParser
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from benchmarks.common import print_table
from camel_core.workspace import database, search
from camel_core.workspace.database import database_of
from camel_core.workspace.reading import attach, read
from camel_core.workspace.search import index_of
from tests.support.made_files import pdf, xlsx

HEADER = ["Order", "Date", "Customer", "Region", "Product", "Units", "Price", "Revenue"]


def long_pdf(pages: int) -> bytes:
    """About 600 words a page."""
    chance = random.Random(pages)
    words = ["".join(chance.choices("aeioulmnprstbdg", k=chance.randint(2, 10))) for _ in range(20_000)]

    def paragraph() -> str:
        sentences = (" ".join(chance.choices(words, k=20)).capitalize() + "." for _ in range(5))
        return textwrap.fill(" ".join(sentences), 95)

    return pdf(*("\n".join(paragraph() for _ in range(6)) for _ in range(pages)))


def orders(count: int) -> list[list[Any]]:
    chance, rows = random.Random(count), []
    for number in range(count):
        day = date(2024, 1, 1) + timedelta(chance.randrange(700))
        names = [
            f"{kind} {chance.randrange(most)}" for kind, most in (("Firm", 9000), ("Area", 9), ("Part", 90))
        ]
        units, price = chance.randint(1, 99), chance.randint(100, 99_999) / 100
        rows.append([f"A{number:06}", day, *names, units, price, round(units * price, 2)])
    return rows


def long_csv(count: int) -> bytes:
    """With dates and money as a spreadsheet shows them."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(HEADER)
    for order, day, *rest, price, revenue in orders(count):
        writer.writerow([order, f"{day:%d/%m/%Y}", *rest, f"£{price:,.2f}", f"£{revenue:,.2f}"])
    return text.getvalue().encode()


def long_xlsx(count: int) -> bytes:
    return xlsx(Orders=[HEADER, *orders(count)])


def index(name: str, data: bytes, pages: int) -> None:
    file = attach(name, data)
    assert index_of([file]).search(read(file).sections[-1].text[:200], 1)[0].where == f"page {pages}"


def load(name: str, data: bytes, rows: int) -> None:
    assert database_of([attach(name, data)]).query("SELECT count(revenue) FROM orders").rows == [(rows,)]


def bare_pdf(data: bytes) -> object:
    return [page.extract_text() for page in PdfReader(io.BytesIO(data)).pages]


def bare_csv(data: bytes) -> object:
    return list(csv.reader(io.StringIO(data.decode())))


def bare_xlsx(data: bytes) -> object:
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()


def seconds(work: Callable[..., object], *arguments: object) -> str:
    """The median of three, each with nothing cached."""
    times = []
    for _ in range(3):
        for cached in (read, database._database, search._index):
            cached.cache_clear()
        started = time.process_time()
        work(*arguments)
        times.append(time.process_time() - started)
    return f"{sorted(times)[1]:.1f}"


KINDS = {
    "pdf": (300, "pages", long_pdf, index, bare_pdf),
    "csv": (100_000, "rows", long_csv, load, bare_csv),
    "xlsx": (100_000, "rows", long_xlsx, load, bare_xlsx),
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=KINDS)
    only, table = parser.parse_args().only, []
    for kind in [only] if only else KINDS:
        full, unit, make, ours, bare = KINDS[kind]
        ours(name := f"orders.{kind}", make(20), 20)  # so that imports are not timed
        for size in (full // 2, full):
            data = make(size)
            times = seconds(ours, name, data, size), seconds(bare, data)
            table.append([f"{kind.upper()}, {size:,} {unit}", f"{len(data) / 10**6:.1f}", *times])
    print_table(["File", "MB", "Ready to search or query", "The library's read alone"], table)


if __name__ == "__main__":
    main()
