"""Web pages. Markdown is read through here too."""

from collections.abc import Iterator

from lxml import etree

from memories.artifacts.readers.document import Block, Document, Unreadable, one_line, table_rows
from memories.artifacts.readers.formats import as_text

Element = etree._Element

_UNSEEN = ("head", "script", "style", "template", "noscript", "svg", "nav", "button", "select", "iframe")
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dl", "dt", "figcaption"),
    *("figure", "footer", "form", "header", "hr", "li", "main", "ol", "p", "pre", "section", "summary", "table", "td"),
    *("th", "tr", "ul"),
}


def read(data: bytes) -> Document:
    return read_markup(as_text(data, is_html=True))


def read_markup(markup: str) -> Document:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.encode(), parser)
    # The parser gives up at its limits without raising, and what follows would be lost.
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise Unreadable("This page's markup nests too deeply to be read.")
    if root is None:
        return Document()
    title = one_line(root.findtext("head/title") or "")
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    for line_break in root.iter("br"):
        line_break.text = "\n"
    first_heading = root.find(".//h1")
    return Document(list(_blocks(root)), title or (_words(first_heading) if first_heading is not None else ""))


def _blocks(element: Element, *, in_item: bool = False) -> Iterator[Block]:
    if element.get("hidden") is not None:
        return
    if element.tag in _HEADINGS:
        yield Block(_words(element), "heading")
    elif element.tag == "pre":
        yield Block(_text(element).strip("\n"), "code")
    elif element.tag == "table" and _holds_data(element):
        yield from _table(element)
    else:
        yield from _flow(element, in_item=in_item or element.tag in ("li", "dd"))


def _flow(element: Element, *, in_item: bool) -> Iterator[Block]:
    run = [element.text or ""]
    for child in element:
        if next(child.iter(*_BLOCKS) if len(child) or child.tag in _BLOCKS else iter(()), None) is not None:
            yield Block(one_line("".join(run)), "item" if in_item else "paragraph")
            yield from _blocks(child, in_item=in_item)
            run = []
        elif child.get("hidden") is None:
            run.append(_text(child))
        run.append(child.tail or "")
    yield Block(one_line("".join(run)), "item" if in_item else "paragraph")


def _holds_data(table: Element) -> bool:
    """Older pages use tables for layout."""
    return next(table.iterdescendants("table", *_HEADINGS), None) is None


def _table(table: Element) -> Iterator[Block]:
    yield Block(" ".join(map(_words, table.iter("caption"))))
    rows = [list(row.iter("td", "th")) for row in table.iter("tr")]
    has_header = bool(rows) and all(cell.tag == "th" for cell in rows[0])
    for inner in table.iterdescendants("p", "div", "li"):
        inner.tail = f" {inner.tail or ''}"
    yield from table_rows([[_words(cell) for cell in row] for row in rows], has_header=has_header)


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _words(element: Element) -> str:
    return one_line(_text(element)).removesuffix("¶").strip()
