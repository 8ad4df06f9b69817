from tempfile import TemporaryFile

import pytest

from memories.artifacts.excerpts import text_of
from memories.artifacts.readers.document import Unreadable
from memories.artifacts.readers.formats import OLD_OFFICE, format_of
from memories.artifacts.readers.markdown import to_html
from memories.artifacts.reading import read_step
from tests.documents import docx, paragraph, pdf, zipped

GUIDE = """---
title: "Release guide"
---
# Releases

Releases leave on Tuesdays, once the stand-up is over and the
dashboard has been **green** for an hour.

## Staging

Port 5432 takes a List<String>. <!-- not this -->

Never deploy on:

- Fridays
- holidays

| Service | Owner |
|---|---|
| Billing | Zoë |
"""
GUIDE_PIECES = [
    "Releases leave on Tuesdays, once the stand-up is over and the dashboard has been green for an hour.",
    "Staging: Port 5432 takes a List<String>.",
    "Never deploy on: Fridays",
    "Never deploy on: holidays",
    "Staging: Service: Billing; Owner: Zoë",
]


def read(content):
    content = content.encode() if isinstance(content, str) else content
    with TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        return read_step(file, len(content), format_of(content), 1)


def texts(content):
    return [text_of(piece) for piece in read(content).pieces]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown_reads_the_same_however_it_was_saved(encoding, line_end):
    content = GUIDE.replace("\n", line_end).encode(encoding)
    assert (read(content).title, texts(content)) == ("Release guide", GUIDE_PIECES)


def test_plain_text_is_unwrapped_but_lines_that_stand_apart_stay_apart():
    wrapped = "The nightly job copies every ledger to the archive that is kept in\nOslo and then checks it."
    assert texts(f"{wrapped}\n\n\x1b[32mAna\x1b[0m is on call\nBo is away") == [
        wrapped.replace("\n", " "),
        "Ana is on call",
        "Bo is away",
    ]


def test_a_page_gives_what_a_visitor_sees_in_the_encoding_that_it_declares():
    page = """<!DOCTYPE html><meta charset="windows-1252"><title>Café</title><style>p {}</style><nav>Menu</nav>
        <h1>Café</h1><div>Open <b>daily</b><br>at 9<p hidden>Closed</p><p>Tea &amp; cake</p>Cash only</div>
        <script>alert(1)</script>""".encode("cp1252")
    assert (read(page).title, texts(page)) == ("Café", ["Open daily at 9", "Tea & cake", "Cash only"])


def test_a_pdf_gives_pages_and_keeps_a_sentence_whole_across_them():
    content = pdf("Intro is short.\nThe vault key is kept\n1", "in Oslo. Backups are weekly.\n2", "", title="Ops")
    reading = read(content)
    assert [(piece.page, piece.quote) for piece in reading.pieces] == [
        (1, "Intro is short."),
        (1, "The vault key is kept in Oslo."),
        (2, "Backups are weekly."),
    ]
    assert (reading.title, reading.pages, reading.pages_without_text) == ("Ops", 3, 1)


def test_a_running_header_is_kept_once_and_a_number_that_is_no_page_stays():
    content = pdf("Ops manual\nThe key is kept", "Ops manual\nin Oslo.\nPort\n5432")
    assert texts(content) == ["Ops manual", "The key is kept in Oslo.", "Port", "5432"]


def test_a_pdf_that_opens_without_a_password_is_read():
    assert texts(pdf("Only printing is restricted.", password="")) == ["Only printing is restricted."]


def test_a_word_file_gives_headings_tables_and_accepted_changes():
    changed = "<w:p><w:r><w:t>Keep 3</w:t></w:r><w:del><w:r><w:t>1</w:t></w:r></w:del><w:ins><w:r><w:t>0</w:t></w:r>"
    row = f"<w:tr><w:tc>{paragraph('Region')}</w:tc><w:tc>{paragraph('Oslo')}</w:tc></w:tr>"
    heads = paragraph("Handbook", "Titel") + paragraph("Backups", "berschrift1")
    reading = read(docx(heads, changed, "</w:ins></w:p>", f"<w:tbl>{row}</w:tbl>"))
    assert reading.title == "Handbook"
    assert [(piece.heading, piece.quote) for piece in reading.pieces] == [
        ("Backups", "Keep 30"),
        ("Backups", "Region; Oslo"),
    ]


BAD_FILES = {
    "is encrypted": lambda: pdf("Secret", password="open sesame"),
    "PDF is damaged": lambda: pdf("Cut short")[:300],
    "docx file is damaged": lambda: docx(paragraph("Cut short"))[:100],
    "document is encrypted": lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"),
    "zip bomb": lambda: zipped({"word/document.xml": b" " * (101 * 2**20)}),
    "not a Word document": lambda: zipped({"notes.txt": "Hello"}),
    "not a Markdown, text": lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "Save it as UTF-8": lambda: "Un café, merci".encode("cp1252"),
    "nests too deeply": lambda: "<div>" * 5000 + "Lost",
    "is empty": lambda: b"",
    "10 MB at most": lambda: b"word " * 2_000_001,
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_fails_with_its_cause(cause):
    with pytest.raises(Unreadable, match=cause):
        read(BAD_FILES[cause]())


def test_rendered_markdown_runs_nothing_and_fetches_nothing():
    html = to_html(
        "![chart](https://example.com/a.png) <img src=https://example.com/b.png> [x](javascript:alert(1))\n\n"
        '<script>alert(1)</script><div hx-get="/x" style="color:red" id="main" onclick="x()">Hi</div>'
    )
    assert '<a href="https://example.com/a.png" rel="noopener noreferrer">Image: chart</a>' in html
    assert "<div>Hi</div>" in html
    assert not any(part in html for part in ("<img", "b.png", "<script", 'href="javascript'))
