"""PDF and Word files made on the spot, and a way to upload them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.base import ContentFile
from fpdf import FPDF

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def pdf(*pages, title=None, password=None):
    """A page without words gets a drawing, as a scan has."""
    document = FPDF()
    document.set_font("Helvetica", size=11)
    if title:
        document.set_title(title)
    if password is not None:
        document.set_encryption(owner_password="owner", user_password=password)
    for text in pages:
        document.add_page()
        document.multi_cell(0, 5, text) if text else document.rect(10, 10, 100, 100)
    return bytes(document.output())


def zipped(parts):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def paragraph(text, style=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def docx(*body):
    """With the style ids of a German Word."""
    names = {"Titel": "Title", "berschrift1": "heading 1"}
    styles = "".join(f'<w:style w:styleId="{key}"><w:name w:val="{name}"/></w:style>' for key, name in names.items())
    return zipped(
        {
            "word/document.xml": f"<w:document {_WORD}><w:body>{''.join(body)}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {_WORD}>{styles}</w:styles>",
        }
    )


def upload(caller, content, name="file", route="artifacts", expect=202, **fields):
    file = ContentFile(content.encode() if isinstance(content, str) else content, name)
    headers = {"Authorization": f"Bearer {caller.token}", **caller.headers}
    response = caller.client.post(f"/api/v1/{route}", {"file": file, **fields}, headers=headers)
    assert response.status_code == expect, response.content
    return response.json()
