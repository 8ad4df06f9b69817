from datetime import UTC, datetime, timedelta

from tests.engram_site.core.installation import eventually

NOT_PAGES = {"pulse", "share-people", "artifact-progress", "artifact-download"}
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


def furnish(team):
    ana, bo, scout = team.ana, team.bo, team.scout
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
    return ["/memories", "/memories?q=deploy", "/brief/check?claim=We+deploy+on+Tuesdays"]
