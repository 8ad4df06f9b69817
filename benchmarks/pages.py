"""How long each Explorer page takes for the large user of a home that `benchmarks.scale --home` has loaded."""

import json
import re
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks.client import Client
from benchmarks.core import Core, core_at
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, progress
from benchmarks.timing import interleaved, percentile, timed

TARGET_MS = 100
FILTERED = ["/memories?status=retired", "/memories?borrowed=true", "/memories?type=terminological"]
# A link with no id and no query. Those that download say so before their tag ends.
_PLAIN_LINK = re.compile(r'<a [^>]*href="(/(?!api/|admin/)[a-z/-]+)"(?![^>]* download)')


class Browser:
    """One keep-alive connection that only fetches the HTML, so that timings are the server's."""

    def __init__(self, sign_in_url: str) -> None:
        url = urlsplit(sign_in_url)
        self._connection, self._cookies = HTTPConnection(url.netloc), SimpleCookie()
        self.open(url.path, expect=302)

    def open(self, path: str, expect: int = 200) -> bytes:
        cookies = "; ".join(f"{name}={cookie.coded_value}" for name, cookie in self._cookies.items())
        self._connection.request("GET", path, headers={"Cookie": cookies})
        response = self._connection.getresponse()
        body = response.read()
        if response.status != expect:
            raise RuntimeError(f"{path} answered {response.status}")
        for header in response.headers.get_all("Set-Cookie", []):
            self._cookies.load(header)
        return body


def plain_pages(browser: Browser) -> list[str]:
    """Every page and dialog that links lead to without naming a thing."""
    paths = ["/memories"]
    for path in paths:
        paths += sorted(set(_PLAIN_LINK.findall(browser.open(path).decode())) - set(paths))
    return paths


def pages_for(client: Client, browser: Browser, count: int) -> dict[str, list[str]]:
    """For each page, the URLs to ask in turn. Those about one thing ask about a different one each time."""
    listed = client.get("memories?borrowed=false&limit=200")["results"]
    said = client.get("sources?channel=conversation")["results"]
    messages = [m for source in said[:10] for m in client.get(f"memories?source={source['id']}&limit=20")["results"]]
    memories = [memory for pair in zip(listed, messages, strict=False) for memory in pair]
    names = [name for memory in memories for name in memory["entities"]]
    contexts = client.get("contexts")["results"]
    varied = {
        "/memories?q=…": [f"/memories?{urlencode({'q': m['text'][:60]})}" for m in memories],
        "/memories/ID": [f"/memories/{m['id']}" for m in memories],
        "/graph?memory=ID": [f"/graph?memory={m['id']}" for m in memories],
        "/graph?entity=…": [f"/graph?{urlencode({'entity': name})}" for name in names],
        "/brief?task=…": [f"/brief?{urlencode({'task': m['text'][:60]})}" for m in memories],
        "/share?memories=ID": [f"/share?memories={m['id']}" for m in memories],
        "/share?context=ID": [f"/share?context={context['id']}" for context in contexts],
        "/sources/ID": [f"/sources/{source['id']}" for source in said],
        "/pulse": [f"/pulse?after={listed[0]['id']}"],
    }
    pages = {path: [path] for path in [*plain_pages(browser), *FILTERED]} | varied
    return {page: [urls[n % len(urls)] for n in range(count)] for page, urls in pages.items()}


def measure(core: Core, user: str, count: int) -> list[Measure]:
    browser = Browser(core.ask("user", "link", user, "--org", core.organization)["url"])
    pages = pages_for(core.sign_in(user), browser, count)
    progress(f"Opening {len(pages)} pages {count} times each")
    for urls in pages.values():
        browser.open(urls[-1])
    askers = {page: timed(lambda n, urls=urls: browser.open(urls[n])) for page, urls in pages.items()}  # type: ignore[misc]
    calls = interleaved(askers, range(count))
    return [Measure(f"{page}, p95, ms", percentile(95, made), at_most=TARGET_MS) for page, made in calls.items()]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("home", type=Path, help="what `benchmarks.scale --home` was given")
    parser.add_argument("--times", type=positive, default=40, help="how often to open each page")
    options = parser.parse_args()
    note = options.home / "scale.json"
    if not note.is_file():
        parser.error(f"load it first: python -m benchmarks.scale --home {options.home}")
    kept = json.loads(note.read_text())
    with core_at(options.home.resolve()) as core:
        core.organization = kept["organization"]
        measures = measure(core, kept["user"], options.times)
    Report(f"Explorer pages with {kept['size']:,} memories", measures).publish(options.json)


if __name__ == "__main__":
    main()
