from django.core.files.base import ContentFile

from tests.cast import run_worker


def test_an_article_is_written_shown_cited_and_edited(ana):
    browser = ana.browser()
    text = "## Backups\r\n\r\nThey are kept in **Oslo**. <script>alert(1)</script>"
    address = browser.post("/articles/new", {"title": "<Ops>", "text": text, "project": "home"}).url
    run_worker()
    page = browser.get(address).text
    assert "<strong>Oslo</strong>" in page and "&lt;Ops&gt;" in page and "<script>alert" not in page
    memory = ana.get("memories")["results"][0]["id"]
    assert "Under “<bdi>Backups</bdi>”" in browser.get(f"/memories/{memory}").text

    edit = {"title": "Ops", "text": "Bo is on call.", "if_version": 1}
    assert browser.post(f"{address}/edit", edit).url == address
    assert browser.post(f"{address}/edit", {**edit, "text": "From another tab."}).status_code == 409
    assert "Bo is on call." in browser.get(f"{address}/edit").text


def test_several_files_are_uploaded_at_once_and_a_failure_shows_its_cause(ana):
    browser = ana.browser()
    files = [ContentFile(b"<html><p>Bo is on call.", "rota.html"), ContentFile(b"", "blank.md")]
    browser.post("/articles/upload", {"file": files, "project": "home"})
    run_worker()
    listing = browser.get("/articles").text
    assert "rota" in listing and "This file is empty." in listing
    blank, rota = ana.get("artifacts")["results"]
    assert "This file is empty." in browser.get(f"/articles/{blank['id']}").text
    assert browser.get(f"/articles/{rota['id']}/download")["Content-Disposition"].startswith("attachment")
