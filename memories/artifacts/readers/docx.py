"""Word documents, as they read with every tracked change accepted."""

import zlib
from collections.abc import Iterator
from typing import IO
from zipfile import BadZipFile, ZipFile

from lxml import etree

from memories.artifacts.readers.document import Block, Document, Unreadable, one_line, table_rows
from memories.artifacts.readers.formats import OLD_OFFICE

Element = etree._Element

MAX_UNPACKED = 100 * 2**20
_SPACES = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError, etree.XMLSyntaxError)


def read(file: IO[bytes]) -> Document:
    if file.read(len(OLD_OFFICE)) == OLD_OFFICE:
        if "EncryptedPackage".encode("utf-16-le") in file.read():
            raise Unreadable("This document is encrypted. Save a copy without its password, and upload that.")
        raise Unreadable("This is in an older Office format. Save it as docx or PDF.")
    try:
        with ZipFile(file) as archive:
            return _read_archive(archive)
    except _DAMAGE:
        raise Unreadable("This docx file is damaged or incomplete. Save or download it again.") from None


def _read_archive(archive: ZipFile) -> Document:
    # Word for the web numbers its main part.
    main = next((name for name in ("word/document.xml", "word/document2.xml") if name in archive.namelist()), None)
    if main is None:
        raise Unreadable("This is a zip archive, but not a Word document. Upload the documents in it, or a PDF of it.")
    if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > MAX_UNPACKED:
        raise Unreadable(f"This file unpacks to more than {MAX_UNPACKED // 2**20} MB of markup, as a zip bomb does.")
    styles = {
        _attribute(style, "styleId"): _attribute(style.find("{*}name"), "val").lower()
        for style in _part(archive, "word/styles.xml").iter("{*}style")
    }
    body = _part(archive, main)
    blocks = list(_blocks(body, styles))
    for kind in ("footnotes", "endnotes"):
        if notes := [block for block in _blocks(_part(archive, f"word/{kind}.xml"), styles) if block.text]:
            blocks += [Block(kind.title(), "heading"), *notes]
    shown = next((_words(p) for p in body.iter("{*}p") if _style(p, styles) == "title"), "")
    return Document(blocks, shown or one_line(_part(archive, "docProps/core.xml").findtext("{*}title") or ""))


def _part(archive: ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        return etree.Element("absent")
    if archive.getinfo(name).flag_bits & 1:
        raise Unreadable("This archive is encrypted. Save a copy without its password, and upload that.")
    # As a stream, so that no more is unpacked than the archive declares.
    with archive.open(name) as part:
        root = etree.parse(part, etree.XMLParser(resolve_entities=False, remove_comments=True)).getroot()
    # A text box is stored twice, the second time for older programs.
    etree.strip_elements(root, "{*}Fallback", "{*}del", "{*}moveFrom", "{*}tabs", with_tail=False)
    return root


def _blocks(parent: Element, styles: dict[str, str]) -> Iterator[Block]:
    for child in parent.iterchildren("{*}*"):
        if _name(child) == "p":
            yield _paragraph(child, _style(child, styles))
        elif _name(child) == "tbl":
            yield from _table(child)
        else:
            yield from _blocks(child, styles)


def _paragraph(paragraph: Element, style: str) -> Block:
    if style.startswith("toc "):
        return Block("")
    if style == "title" or style.startswith("heading "):
        return Block(_words(paragraph), "heading")
    is_item = style.startswith("list") or paragraph.find("{*}pPr/{*}numPr") is not None
    return Block(_words(paragraph), "item" if is_item else "paragraph")


def _table(table: Element) -> list[Block]:
    rows = [[_words(cell) for cell in _outermost(row, "tc")] for row in _outermost(table, "tr")]
    # Two columns without a marked header are more often names and their values.
    is_marked = table.find("{*}tr/{*}trPr/{*}tblHeader") is not None
    return table_rows(rows, has_header=is_marked or (bool(rows) and len(rows[0]) > 2))


def _outermost(parent: Element, name: str) -> Iterator[Element]:
    for child in parent.iterchildren("{*}*"):
        yield from [child] if _name(child) == name else _outermost(child, name)


def _words(element: Element) -> str:
    parts = element.iter("{*}t", "{*}p", *(f"{{*}}{name}" for name in _SPACES))
    return one_line("".join(part.text or "" if _name(part) == "t" else _SPACES.get(_name(part), " ") for part in parts))


def _style(paragraph: Element, styles: dict[str, str]) -> str:
    """A style's name is English in every language's Word, and its id is not."""
    style_id = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
    return styles.get(style_id) or style_id.lower().replace("heading", "heading ")


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element | None, name: str) -> str:
    values = element.attrib.items() if element is not None else []
    return next((str(value) for key, value in values if str(key).endswith(f"}}{name}")), "")
