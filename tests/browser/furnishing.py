"""The demo team after some weeks of work, so that every page has something to show and a link that leads to it."""

from datetime import UTC, datetime, timedelta
from functools import partial

from tests.engram_site.core.installation import eventually

# With how many days ago each happened.
NOTES = {
    "We take card payments through Larkpay, and Bo owns that integration.": 40,
    "Larkpay sends its webhooks to the Checkout API.": 38,
    "The Checkout API writes each order to PostgreSQL.": 38,
    "Fraud scores come from Kestrel before Larkpay is called.": 31,
    "Kestrel is refit by Priya on the first of each month.": 30,
    "Ask Priya before changing the Kestrel threshold.": 24,
    "Backups of PostgreSQL go to S3 every night.": 17,
    "The Checkout API caches coupons in Redis.": 16,
    "We chose Redis over Memcached because it survives a restart.": 16,
    "Refunds through Larkpay take three working days.": 9,
    "We reconcile Larkpay payouts in Ledgerly.": 3,
    "The staging database listens on port 5432.": 2,
}
SUGGESTED = ("The coupon cache is cleared by each deploy.", "Receipts are rendered by the mail worker.")


def furnish(core):
    """Returns the demo's members by name."""
    members = {member["name"]: member for member in core.ask("demo")["members"]}
    ana, bo, scout = (partial(core.call, token=members[name]["token"]) for name in ("ana", "bo", "scout"))
    now = datetime.now(UTC)
    items = [{"note": n, "project": "shop", "occurred_at": str(now - timedelta(days=d))} for n, d in NOTES.items()]
    ana("POST", "remember/batch", items=items)
    ana("POST", "remember", note="The staging database listens on port 6543.", project="shop")
    lent = bo("POST", "remember", note="The Larkpay sandbox resets every Sunday.")["memories"][0]
    bo("POST", "grants", to="ana", memory=lent["id"])
    ana("POST", "projects", name="blog")
    for project in ("shop", "blog"):
        ana("POST", "remember", note="Always write the test before the fix.", project=project)
    old = ana("POST", "remember", note="Support answers within two days.", project="shop")["memories"][0]
    ana("POST", f"memories/{old['id']}/correct", note="Support answers within one day.")
    ana("POST", "articles", title="How we release", text="# How we release\n\nTag the commit, then run `make release`.")
    ana("POST", "tasks", name="Check the refund totals", project="shop")
    bo("POST", "recall", query="Who takes card payments?")
    ana("POST", "checkups")
    eventually(lambda: ana("GET", "health")["checkups"][0]["finished_at"])
    scout("POST", "suggest", to="ana", items=[{"note": n, "evidence": "Seen in the deploy log."} for n in SUGGESTED])
    write_team_notes(core, ana("GET", "whoami")["organization"])
    scout("POST", "proposals", title="Commits", body="Keep a subject under 50 characters.")
    return members


def write_team_notes(core, organization):
    ana = partial(core.call, token=core.ask("token", "add", "ana", "--org", organization, "--approve")["token"])
    note = ana("POST", "notes", title="Commits", body="Keep a subject under 60 characters.")
    ana("POST", "scopes", kind="workspace", name="Platform")
    ana("POST", "notes", scope="Platform", title="Commits", body="Name the service in the subject.")
    ana("POST", "packs", name="House style", notes=[note["id"]])


def furnish_notes(core, members):
    """Returns the page of a factory that has a note, and a proposal from the agent."""
    approving = core.ask("token", "add", "ana", "--org", "invented-demo", "--approve")["token"]
    ana, scout = (partial(core.call, token=token) for token in (approving, members["scout"]["token"]))
    workspace = ana("POST", "scopes", kind="workspace", name="Storefront")["id"]
    factory = ana("POST", "scopes", kind="factory", name="Checkout", parent=workspace)["id"]
    workflow = ana("POST", "scopes", kind="workflow", name="Release", parent=factory)["id"]
    ana("POST", "scopes", kind="worker", name="scout", parent=factory)
    ana("POST", "notes", scope=factory, title="Money", body="Keep amounts as whole cents.")
    scout("POST", "runs", context="release", workflow=workflow)
    scout("POST", "proposals", context="release", title="Smoke test", body="Place one test order after each release.")
    return [f"/notes?scope={scope}" for scope in (factory, workspace)]


def start_a_chat(page):
    """Chats have no route in the API."""
    page.goto("/chat")
    page.get_by_label("Your message").fill("Where do fraud scores come from?")
    with page.expect_navigation():
        page.keyboard.press("Enter")
