"""PDF, some pages at a time."""

import re
from dataclasses import replace
from typing import IO

import pypdfium2
from pypdfium2 import raw

from memories.artifacts.readers.document import Block, Document, Unreadable, one_line, refuse_longer
from memories.artifacts.readers.text import paragraphs

MAX_PAGES = 10_000
PAGES_PER_STEP = 100
_LONGEST_HEADER = 60

_PAGE_NUMBER = re.compile(r"[-– ]*(?:page )?(\d{1,5})(?: ?(?:of|/) ?\d{1,5})?[-– ]*", re.IGNORECASE)
# PDFium joins a word that is split over two lines, and marks the place.
_MARKS = re.compile(r"[\x00-\x08\x0e-\x1f\ufffe]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# What programs write where the author gave no title.
_NO_TITLE = re.compile(r"^untitled|^microsoft \w+ - |\.\w{3,4}$", re.IGNORECASE)


def read(file: IO[bytes], first_page: int) -> Document:
    try:
        return _read_pages(pypdfium2.PdfDocument(file), first_page)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("This PDF is encrypted. Save a copy without its password, and upload that.") from None
        raise Unreadable("This PDF is damaged or incomplete. Export or download it again.") from None


def _read_pages(pdf: pypdfium2.PdfDocument, first_page: int) -> Document:
    if len(pdf) > MAX_PAGES:
        raise Unreadable(f"This PDF has more than {MAX_PAGES:,} pages. Split it into several files.")
    document = Document(title=_title(pdf), pages=len(pdf))
    end, characters = min(first_page + PAGES_PER_STEP, len(pdf) + 1), 0
    edges: set[str] = set()
    for number in range(first_page, end):
        text = _text_of(pdf, number)
        refuse_longer(characters := characters + len(text))
        document.pages_without_text += not text
        body = _without_furniture(text.splitlines(), edges, len(pdf))
        _add_page(document.blocks, list(paragraphs("\n".join(body), number)))
    document.next_page = end if end <= len(pdf) else None
    return document


def _title(pdf: pypdfium2.PdfDocument) -> str:
    try:
        title = one_line(_MARKS.sub("", pdf.get_metadata_value("Title")))
    except UnicodeError:
        return ""
    return "" if _NO_TITLE.search(title) else title


def _text_of(pdf: pypdfium2.PdfDocument, number: int) -> str:
    page = pdf[number - 1]
    text = _MARKS.sub("", page.get_textpage().get_text_bounded()).translate(_LIGATURES).strip()
    page.close()
    return text


def _without_furniture(lines: list[str], edges: set[str], pages: int) -> list[str]:
    """Leave out page numbers, and a running header or footer from its second time on."""
    for edge in (-1, 0):
        if lines and (number := _PAGE_NUMBER.fullmatch(lines[edge].strip())) and int(number[1]) <= pages:
            del lines[edge]
    for edge in (-1, 0):
        # The first or last line of a wrapped sentence may repeat too, and must stay with its sentence.
        is_apart = len(lines) > 1 and len(lines[edge]) < _LONGEST_HEADER and not lines[edge].endswith((".", ":"))
        if is_apart and lines[edge] in edges:
            del lines[edge]
        elif is_apart:
            edges.add(lines[edge])
    return lines


def _add_page(blocks: list[Block], page: list[Block]) -> None:
    """A sentence that runs over the end of a page stays whole, on the page where it starts."""
    if blocks and page and page[0].text[:1].islower() and not blocks[-1].text.endswith((".", "!", "?")):
        rest, stop, after = page[0].text.partition(". ")
        blocks[-1] = replace(blocks[-1], text=f"{blocks[-1].text} {rest}{stop}".rstrip())
        page[:1] = [replace(page[0], text=after)] if after else []
    blocks += page
