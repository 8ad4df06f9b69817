"""What someone with the run of the database could do, and the application's role cannot."""

from django.db import connection

from trail import tasks


def tamper(caller, table, change, *params):
    with caller.tenant(), connection.cursor() as cursor:
        cursor.execute(f"ALTER TABLE {table} NO FORCE ROW LEVEL SECURITY")
        cursor.execute(change.format(table), params)
        assert cursor.rowcount
        cursor.execute(f"ALTER TABLE {table} FORCE ROW LEVEL SECURITY")


def sealed_event(caller, name):
    """The id of a new event, which is the last of a checkpoint."""
    caller.post("projects", name=name)
    tasks.seal()
    return caller.get("audit")["results"][0]["id"]


def cut_back(caller, event):
    """Remove the last event, with its leaf and its checkpoint."""
    size = caller.get("trail")["checkpoint"]["size"]
    tamper(caller, "accounts_auditevent", "DELETE FROM {} WHERE id = %s", event)
    tamper(caller, "trail_leaf", "DELETE FROM {} WHERE event = %s", event)
    tamper(caller, "trail_checkpoint", "DELETE FROM {} WHERE size = %s", size)
