"""The two keys as SQL fragments: which grants are in force, and which memories each one reaches.

`readable` is built from these. So are the questions asked the other way round, such as who can read a memory.
"""

from collections.abc import Callable

from sharing.models import GRANT_MODELS

# The first key. Naming a single memory turns it for that grantee, so that grain asks for no exposure.
REACH = {
    "memory": "{m}.serial = {object} AND {m}.tier <> 'working'",
    "context": "{m}.context_id = {object} AND {m}.exposure IN ('context', 'project') AND {m}.tier = 'lasting'",
    "project": "{m}.project_id = {object} AND {m}.exposure = 'project' AND {m}.tier = 'lasting'",
}
BELIEVED = "{m}.status IN ('active', 'dormant')"
UNEXPIRED = "({g}.expires_at IS NULL OR {g}.expires_at > %(now)s)"
UNPINNED = "(g.pin_project_id IS NULL AND g.pin_context_id IS NULL)"
PINNED_HERE = "(g.pin_project_id = %(project)s::uuid OR g.pin_context_id = %(context)s::uuid)"


def reaches(grain: str, *, m: str = "m", owner: str = "g.owner_id", object: str = "g.content_object_id") -> str:
    return f"{m}.owner_id = {owner} AND {REACH[grain].format(m=m, object=object)}"


def in_force(grain: str) -> str:
    """Whether grant `g` holds at `%(now)s`."""
    unexpired = UNEXPIRED.format(g="g")
    return f"{unexpired} AND (g.parent_id IS NULL OR {parent_covers_loan()})" if grain == "memory" else unexpired


def parent_covers_loan() -> str:
    covers = each_grain(
        lambda grain, table: (
            f"""
            SELECT FROM {table} p, memories_memory lent
            WHERE p.id = g.parent_id AND lent.serial = g.content_object_id AND p.may_delegate
              AND {UNEXPIRED.format(g="p")}
              AND {reaches(grain, m="lent", owner="p.owner_id", object="p.content_object_id")}"""
        )
    )
    return f"EXISTS ({covers})"


def each_grain(select: Callable[[str, str], str]) -> str:
    return " UNION ALL ".join(select(model.grain, model._meta.db_table) for model in GRANT_MODELS)
