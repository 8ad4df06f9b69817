"""The ways in reach users' data only through actions, where permission is checked."""

import ast
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest
from django.db.models import Choices

import engram_site
from accounts.models import Invitation, User
from accounts.tenancy import TenantModel

SITE = Path(engram_site.__file__).parent
APPS = ("accounts", "memories", "sharing", "notes", "recall", "suggestions", "vault", "actions")
# The admin site lists these, and a session holds its user.
ACCOUNTS = (User, Invitation)
RAW_ACCESS = re.compile(
    r"accounts\.sql\b|sharing\.readable\b|django\.db\.connection\.cursor|django\.apps\.apps\.get_model"
)
# They ask the database about itself.
ABOUT_THE_DATABASE = ("health.py", "core/", "operations/")


def direct_queries(source, *, raw_allowed=False):
    """Each use of a protected model, other than of the choices that it declares, and each use of raw SQL."""
    tree = ast.parse(source)
    imported = dict(_imports(tree))
    inner = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    chains = [node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute) and node not in inner]
    for node in chains:
        first, *rest = ast.unparse(node).split(".")
        if first in imported:
            name = ".".join([imported[first], *rest])
            if _queries_a_model(name) or (RAW_ACCESS.match(name) and not raw_allowed):
                yield f"{node.lineno}: {ast.unparse(node)}"


def _imports(tree):
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if isinstance(node, ast.ImportFrom):
                yield alias.asname or alias.name, f"{node.module}.{alias.name}"
            else:
                top = alias.name.partition(".")[0]
                yield alias.asname or top, alias.name if alias.asname else top


def _queries_a_model(name):
    parts = [part.partition("(")[0] for part in name.split(".")]
    for length in range(2, len(parts) + 1) if parts[0] in APPS else ():
        try:
            found = resolve_name(".".join(parts[:length]))
        except (AttributeError, ValueError):
            return False
        if _is_a(found, TenantModel) and found not in ACCOUNTS:
            return not _is_a(getattr(found, "".join(parts[length : length + 1]), None), Choices)
    return False


def _is_a(value, kind):
    return isinstance(value, type) and issubclass(value, kind)


def test_no_way_in_queries_a_protected_model():
    files = {path.relative_to(SITE).as_posix(): path.read_text() for path in SITE.rglob("*.py")}

    found = [
        f"{name}:{use}"
        for name, source in files.items()
        for use in direct_queries(source, raw_allowed=name.startswith(ABOUT_THE_DATABASE))
    ]

    assert "api/views.py" in files
    assert found == []


@pytest.mark.parametrize(
    "planted",
    [
        "from memories.models import Memory\ndef view(): return Memory.objects.filter(id=1).first()",
        "from memories.models import Source as Kept\nrow = get_object_or_404(Kept, id=1)",
        "from memories import models\nrows = models.Project._default_manager.all()",
        "import sharing.models\nrows = sharing.models.MemoryGrant.objects.all()",
        "def view():\n    from accounts.sql import fetch\n    return fetch('SELECT text FROM memories_memory')",
        "from django.db import connection\ncursor = connection.cursor()",
        "from django.apps import apps\nrows = apps.get_model('memories', 'Memory').objects.all()",
    ],
)
def test_a_planted_query_is_found(planted):
    assert list(direct_queries(planted))


def test_a_models_choices_and_an_actions_reply_are_no_query():
    source = "from memories.models import Memory\nfrom actions import sources\nx = Memory.Type.values, sources.Source"
    assert list(direct_queries(source)) == []
