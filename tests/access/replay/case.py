"""An access case: one request that works for its rightful caller, to be replayed by everyone else."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from importlib import import_module
from pkgutil import iter_modules

from tests.access import cases

# Those who sign in, or hold an unbound token. The owner is among them only when a case is `by` someone else.
PEOPLE = "owner colleague borrower admin stranger"
# Also the owner's agent, and the owner's own token that is bound to another project.
EVERY_CALLER = f"{PEOPLE} agent elsewhere"
PUBLIC = f"{EVERY_CALLER} nobody"


@dataclass(frozen=True)
class Case:
    # "GET memories/{id}" for the API, and for the MCP tool over it; "POST /path/{id}" for a page; "TASK dotted.name".
    route: str
    # From the scene to the path's parameters and the other fields. It may first make what it needs.
    request: Callable = lambda scene: {}
    _: KW_ONLY
    # The rightful token has exactly these abilities, and a token that lacks any one of them is refused.
    needs: str = ""
    by: str = "owner"
    # Who else gets an answer, of their own data. All others must be refused.
    open_to: str = ""
    # For a path that is meant to answer with an error.
    status: int | None = None
    headers: dict | None = None

    @property
    def method(self):
        return self.route.partition(" ")[0]

    @property
    def path(self):
        return self.route.partition(" ")[2]

    @property
    def is_page(self):
        return self.path.startswith("/")

    def filled(self, fields):
        """The path, and the fields that are not part of it."""
        in_path = re.findall(r"{(\w+)}", self.path)
        return self.path.format_map(fields), {name: value for name, value in fields.items() if name not in in_path}


def topics():
    return [import_module(f"{cases.__name__}.{module.name}") for module in iter_modules(cases.__path__)]


def all_cases():
    return [case for topic in topics() for case in topic.CASES]
