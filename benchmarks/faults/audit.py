"""Compares the server with the callers' ledgers."""

from collections import Counter

import psycopg

from accounts.secrets import organization_of
from benchmarks.faults.load import CODE, Writer

_UNFINISHED = """
    SELECT (SELECT count(*) FROM memories_source WHERE status = 'pending')
         + (SELECT count(*) FROM memories_context WHERE closed_at IS NOT NULL AND NOT wrapped_up)
         + (SELECT count(*) FROM memories_use)
"""


def unfinished_work(database_url: str, token: str) -> int:
    """Asked of the database, so that the asking wakes nothing up."""
    with psycopg.connect(database_url) as database:
        database.execute("SELECT set_config('engram.organization_id', %s, true)", [str(organization_of(token))])
        [(count,)] = database.execute(_UNFINISHED)
    return int(count)


def faults_of(writer: Writer) -> dict[str, int]:
    ledger, owner = writer.ledger, writer.owner
    held = Counter(code for memory in owner.every("memories") for code in CODE.findall(memory["text"]))
    borrowed = {memory["id"] for memory in writer.borrower.every("memories")}
    artifacts = list(owner.every("artifacts"))
    files = {each["title"]: owner.send("GET", f"artifacts/{each['id']}/content").content for each in artifacts}
    sources = list(owner.every("sources"))
    # A note that was kept twice would be merged into one memory, so its sources are counted too.
    notes = sum(source["channel"] == "remember" for source in sources)
    notes_sent = sum(ledger.writes[step] for step in ("remember", "lend", "revoke"))
    return {
        "Statements lost": (ledger.codes - held).total(),
        "Statements doubled": (held - ledger.codes).total() + max(notes - notes_sent, 0),
        "Files lost or changed": sum(files.get(title) != content for title, content in ledger.files.items()),
        "Files doubled": max(len(artifacts) - len(ledger.files), 0),
        "Grants lost": len(ledger.lent - borrowed),
        "Revoked grants that came back": len(ledger.revoked & borrowed) + ledger.leaks,
        "Sources that failed": sum(source["status"] != "ready" for source in sources),
    }


def planted_faults_missed(writer: Writer) -> int:
    """Shows that the audit can fail: lose a note, keep another twice, and lend a revoked one again."""
    before, owner = faults_of(writer), writer.owner
    owner.send("DELETE", f"memories/{next(iter(writer.ledger.lent))}").raise_for_status()
    revoked = next(iter(writer.ledger.revoked))
    for _ in range(2):  # The deletion took one source away.
        owner.post("remember", note=owner.send("GET", f"memories/{revoked}").json()["text"])
    owner.post("grants", to="borrower", memory=revoked)
    after = faults_of(writer)
    planted = ("Statements lost", "Statements doubled", "Grants lost", "Revoked grants that came back")
    return sum(after[name] <= before[name] for name in planted)
