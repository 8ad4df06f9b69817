"""Reading a page as its user does."""

import re
from html import unescape

HTMX = {"HX-Request": "true"}


def words(response, status=200):
    """The visible text of a page's main part, or of a fragment."""
    assert response.status_code == status, response.text[-2000:]
    main = re.search(r"<main.*</main>", response.text, re.S)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", main[0] if main else response.text)).split())


def send(browser, path, **fields):
    """Post a form as htmx does, and return the message on the page that follows."""
    response = browser.post(path, fields, headers=HTMX)
    assert response.status_code == 200, response.text
    assert "HX-Refresh" in response or "HX-Redirect" in response
    return unescape(" ".join(re.findall(r'<p class="notice">(.*?)</p>', browser.get("/account").text)))


def refusal(browser, path, **fields):
    response = browser.post(path, fields, headers=HTMX)
    assert 400 <= response.status_code < 500 and response["Content-Type"].startswith("text/plain")
    return response.text
