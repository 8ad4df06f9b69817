"""The demo team after some weeks of work, so that every page has something to show and a link that leads to it.

One file to a topic. Its `furnish(team)` may return URLs that no link leads to. Its `NOT_PAGES`, if any, names the GET
routes that answer scripts or send files.
"""

from functools import partial
from importlib import import_module
from pkgutil import iter_modules

ORGANIZATION = "invented-demo"


class Team:
    """Each member calls the API: `team.ana("POST", "remember", note=...)`, or with `files={"file": (name, bytes)}`."""

    def __init__(self, core, page):
        members = {member["name"]: member for member in core.ask("demo")["members"]}
        self.ana, self.bo, self.scout = (partial(core.call, token=members[n]["token"]) for n in ("ana", "bo", "scout"))
        # Ana again, with the ability to approve.
        approving = core.ask("token", "add", "ana", "--org", ORGANIZATION, "--approve")["token"]
        self.admin = partial(core.call, token=approving)
        self.core, self.page = core, page
        page.goto(members["ana"]["sign_in_url"])


def _topics():
    names = sorted((module.name for module in iter_modules(__path__)), key=lambda name: name != "memories")
    return [import_module(f"{__name__}.{name}") for name in names]


def furnish(core, page):
    """Signs the page in as Ana. Returns the URLs from which to follow links."""
    team = Team(core, page)
    return [url for topic in _topics() for url in topic.furnish(team) or ()]


def not_pages():
    return {name for topic in _topics() for name in getattr(topic, "NOT_PAGES", ())}
