"""No process of any kind gets a connection from Django under a role that row-level security does not bind."""

from typing import Any

from engram_site.core.errors import CoreError

_BYPASSES = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"

_plain_roles: set[str] = set()


def refuse_privileged_role(connection: Any, **signal: Any) -> None:
    """Django signals each time that it takes a connection from the pool, so a role is looked at only once."""
    role = connection.settings_dict["USER"]
    if role in _plain_roles:
        return
    try:
        if connection.connection.execute(_BYPASSES).fetchone()[0]:
            raise CoreError(
                "The role in DATABASE_URL is a superuser or has BYPASSRLS, so row-level security would not keep "
                "organizations apart. Use a plain role that owns the database: "
                "CREATE ROLE engram LOGIN PASSWORD '...'; CREATE DATABASE engram OWNER engram;"
            )
    except Exception:
        connection.close()  # Or the next query would find it open.
        raise
    _plain_roles.add(role)
