"""What only a cluster can get wrong. Each check asks one web process and looks at the other."""

import json
import re
import ssl
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import httpx
from engram_client import Engram
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.cluster.stack import WEBS, WORKERS, Cluster, wait_for

REQUESTS_PER_MINUTE = 120
SECRET_WORD = "marzipan"

Outcome = tuple[str, bool]


def before_starting(cluster: Cluster) -> Iterator[Outcome]:
    yield "A part refuses a home that is not prepared", "not been prepared" in cluster.engram("run", "web").stderr
    with ThreadPoolExecutor() as both:
        prepared = list(both.map(lambda _: cluster.engram("run", "prepare"), range(2)))
    yield "Two `prepare`s at once both succeed", [done.returncode for done in prepared] == [0, 0]
    for command in ("run prepare", "run web", "run worker", "run beat", "user add eve"):
        done = cluster.engram(*command.split(), DATABASE_URL=cluster.database_url("postgres"))
        yield f"`{command}` refuses a superuser", done.returncode == 1 and "BYPASSRLS" in done.stderr


def add_person(cluster: Cluster, name: str) -> list[Engram]:
    """One token, as a client of each web process."""
    token = json.loads(cluster.output_of("user", "add", name, "--json"))["token"]
    return [Engram(url, token) for url in cluster.web_urls]


def across_processes(cluster: Cluster, ana: list[Engram], bo: list[Engram]) -> Iterator[Outcome]:
    [memory] = ana[0].remember(f"The safe is behind the {SECRET_WORD}.")["memories"]
    [grant] = ana[1].request("POST", "grants", to="bo", memory=memory["id"])["grants"]
    lent = [len(list(client.memories())) for client in bo]
    ana[0].request("DELETE", f"grants/{grant['id']}")
    yield "A grant and its revoke hold on both", lent == [1, 1] and not any(list(client.memories()) for client in bo)

    content = f"# Kilns\n\nThe kiln is fired with {SECRET_WORD} on Tuesdays.\n".encode()
    saved = ana[0].save_artifact(("kilns.md", content))
    mined = ana[1].wait_for(saved["id"])["status"] == "ready"
    [artifact] = ana[1].artifacts()
    yield (
        "A file sent to one is mined, and read from the other",
        mined and ana[1].artifact_content(artifact["id"]) == content,
    )

    replies = [client.request("POST", "projects", name="shop", idempotency_key="once") for client in ana]
    yield "A retry at the other gets the first reply", replies[0] == replies[1]


def through_the_proxy(cluster: Cluster) -> Iterator[Outcome]:
    authority = ssl.create_default_context(cafile=cluster.logs / "caddy/pki/authorities/local/root.crt")
    link = cluster.output_of("user", "link", "ana").strip()
    with httpx.Client(base_url=cluster.url, verify=authority, trust_env=False, timeout=60) as browser:
        cookie = browser.get(link).headers["Set-Cookie"]
        pages = [browser.get("/remember") for _ in range(2 * len(WEBS))]
        yield "A session over TLS works on both", "Secure" in cookie and all(page.is_success for page in pages)
        yield "Pages carry HSTS", "max-age" in pages[0].headers["Strict-Transport-Security"]
        form = {"note": "Sent from a page.", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        yield (
            "A form passes the CSRF check",
            browser.post("/remember", data=form, headers={"Origin": cluster.url}).is_redirect,
        )
    yield (
        "A page asked for in clear is redirected",
        cluster.http.get(f"{cluster.web_urls[0]}/sign-in").status_code == 301,
    )


def admitted_share(cluster: Cluster, token: str) -> float:
    """Ask both in turn, faster than a token may, and compare what got through with what one allowance gives."""
    began, headers, statuses = time.monotonic(), {"Authorization": f"Bearer {token}"}, []
    for url in islice(cycle(cluster.web_urls), 4 * REQUESTS_PER_MINUTE):
        statuses.append(cluster.http.get(f"{url}/api/v1/whoami", headers=headers).status_code)
        time.sleep(0.04)
    return statuses.count(200) / (REQUESTS_PER_MINUTE * (1 + (time.monotonic() - began) / 60))


def scraped(cluster: Cluster, web: int, name: str, **labels: str) -> float:
    headers = {"Authorization": f"Bearer {cluster.settings['ENGRAM_METRICS_TOKEN']}"}
    text = cluster.http.get(f"{cluster.web_urls[web]}/metrics", headers=headers).raise_for_status().text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def reporting(cluster: Cluster) -> Iterator[Outcome]:
    def asked(web: int) -> float:
        answered = scraped(cluster, web, "engram_requests_total", route="/api/v1/whoami")
        return answered + scraped(cluster, web, "engram_requests_total", status="429")

    asked(0), asked(1)  # A scrape saves that process's own counts.
    yield "Either reports the requests of both", asked(0) == asked(1) == 4 * REQUESTS_PER_MINUTE
    wait_for("the workers' counts", lambda: scraped(cluster, 0, "engram_tasks_total", outcome="done"), pause=2)
    yield "No task failed", scraped(cluster, 0, "engram_tasks_total", outcome="failed") == 0
    logs = "".join((cluster.logs / f"{name}.log").read_text() for name in (*WEBS, *WORKERS, "beat"))
    yield "Every log line is JSON", all("message" in json.loads(line) for line in logs.splitlines())
    yield "No log holds a memory or a token", not re.search(f"{SECRET_WORD}|egm_[0-9]", logs)
