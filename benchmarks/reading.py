"""Reading files at a usual size and at ten times that, beside the bare library: CPU time and memory."""

import csv
import io
import random
import resource
import textwrap
import time
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from functools import partial
from multiprocessing import get_context
from typing import Any, NamedTuple

from benchmarks.common import print_table
from camel_core.workspace.database import database_of
from camel_core.workspace.reading import attach, read
from camel_core.workspace.search import index_of
from tests.support.made_files import docx, pdf, saved, xlsx

HEADER = ["Order", "Date", "Customer", "Region", "Product", "Units", "Price", "Revenue"]


def page_texts(pages: int) -> list[list[str]]:
    """Six paragraphs of a hundred words a page."""
    chance = random.Random(pages)
    words = ["".join(chance.choices("aeioulmnprstbdg", k=chance.randint(2, 10))) for _ in range(20_000)]

    def paragraph() -> str:
        return " ".join(" ".join(chance.choices(words, k=20)).capitalize() + "." for _ in range(5))

    return [[paragraph() for _ in range(6)] for _ in range(pages)]


def long_pdf(pages: int) -> bytes:
    return pdf(*("\n".join(textwrap.fill(text, 95) for text in page) for page in page_texts(pages)))


def long_docx(pages: int) -> bytes:
    return docx(*(text for page in page_texts(pages) for text in page))


def long_scan(pages: int) -> bytes:
    import pypdfium2

    first, *rest = (page.render(2).to_pil().convert("L") for page in pypdfium2.PdfDocument(long_pdf(pages)))
    return saved(lambda file: first.save(file, "PDF", save_all=True, append_images=rest, resolution=144))


def orders(count: int, firm: str = "Firm") -> list[list[Any]]:
    chance, rows = random.Random(count), []
    for number in range(count):
        day = date(2024, 1, 1) + timedelta(chance.randrange(700))
        names = [
            f"{kind} {chance.randrange(most)}" for kind, most in ((firm, 9000), ("Area", 9), ("Part", 90))
        ]
        units, price = chance.randint(1, 99), chance.randint(100, 99_999) / 100
        rows.append([f"A{number:06}", day, *names, units, price, round(units * price, 2)])
    return rows


def long_csv(count: int, firm: str = "Firm") -> bytes:
    """With dates and money as a spreadsheet shows them."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(HEADER)
    for order, day, *rest, price, revenue in orders(count, firm):
        writer.writerow([order, f"{day:%d/%m/%Y}", *rest, f"${price:,.2f}", f"${revenue:,.2f}"])
    return text.getvalue().encode()


def long_xlsx(count: int) -> bytes:
    return xlsx(Orders=[HEADER, *orders(count)])


def index(name: str, data: bytes) -> None:
    file = attach(name, data)
    last = read(file).sections[-1].text[-200:]
    assert index_of([file]).search(last, 1)[0].text[-20:] in last


def load(name: str, data: bytes) -> None:
    [(figures, rows)] = (
        database_of([attach(name, data)]).query("SELECT count(revenue), count(*) FROM orders").rows
    )
    assert figures == rows


def bare_pdf(name: str, data: bytes) -> object:
    import pypdfium2

    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]


def bare_scan(name: str, data: bytes) -> object:
    import pypdfium2
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "critical"})
    return [engine(page.render(2000 / max(page.get_size())).to_pil()) for page in pypdfium2.PdfDocument(data)]


def bare_docx(name: str, data: bytes) -> object:
    import anydoc

    return anydoc.to_markdown_bytes(data)


def bare_csv(name: str, data: bytes) -> object:
    return list(csv.reader(io.StringIO(data.decode())))


def bare_xlsx(name: str, data: bytes) -> object:
    from python_calamine import CalamineWorkbook

    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()


Work = Callable[[str, bytes], object]


class Kind(NamedTuple):
    suffix: str
    usual: int
    unit: str
    make: Callable[[int], bytes]
    ours: Work
    bare: Work


KINDS = {
    "pdf": Kind("pdf", 30, "pages", long_pdf, index, bare_pdf),
    "docx": Kind("docx", 30, "pages", long_docx, index, bare_docx),
    "scan": Kind("pdf", 1, "pages", long_scan, index, bare_scan),
    "csv": Kind("csv", 10_000, "rows", long_csv, load, bare_csv),
    "accented-csv": Kind("csv", 10_000, "rows", partial(long_csv, firm="Café Müller"), load, bare_csv),
    "xlsx": Kind("xlsx", 10_000, "rows", long_xlsx, load, bare_xlsx),
}


def cost(work: Work, name: str, data: bytes) -> str:
    started = time.process_time()
    work(name, data)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{time.process_time() - started:.1f} s, {megabytes:.0f} MB"


def alone(function: Callable[..., Any], *arguments: object) -> Any:
    """Runs in a new process, so that nothing is cached and the peak of memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=KINDS, action="append")
    table = []
    for title in parser.parse_args().only or KINDS:
        kind = KINDS[title]
        for size in (kind.usual, 10 * kind.usual):
            data = alone(kind.make, size)
            costs = [alone(cost, work, f"orders.{kind.suffix}", data) for work in (kind.ours, kind.bare)]
            table.append([f"{title}, {size:,} {kind.unit}", f"{len(data) / 10**6:.1f}", *costs])
    print_table(["File", "MB", "Ready to search or query", "The library's read alone"], table)


if __name__ == "__main__":
    main()
