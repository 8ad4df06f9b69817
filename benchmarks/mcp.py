"""A recall over MCP, in the current protocol and an older one, beside the same recall over REST."""

from collections.abc import Callable

from benchmarks.client import Client, Json, JsonConnection
from benchmarks.core import Core, chosen_core
from benchmarks.datasets import Notes, load_notes
from benchmarks.options import parser_for, positive
from benchmarks.report import Measure, Report, Table
from benchmarks.timing import percentile, race

CURRENT, OLDER = "2026-07-28", "2025-11-25"


def recall_over_mcp(core: Core, user: Client, version: str) -> Callable[[str], list[Json]]:
    headers = {"Authorization": f"Bearer {user.token}", "Accept": "application/json, text/event-stream"}
    headers["Mcp-Protocol-Version"] = version
    params: Json = {"name": "recall"}
    if version == CURRENT:
        headers |= {"Mcp-Method": "tools/call", "Mcp-Name": "recall"}
        envelope = {"protocolVersion": version, "clientCapabilities": {}}
        params["_meta"] = {f"io.modelcontextprotocol/{name}": value for name, value in envelope.items()}
    server = JsonConnection(core.url, headers)

    def recall(query: str) -> list[Json]:
        call = params | {"arguments": {"query": query}}
        reply = server.post("mcp", jsonrpc="2.0", id=1, method="tools/call", params=call)
        results: list[Json] = reply["result"]["structuredContent"]["results"]
        return results

    return recall


def measure(core: Core, notes: Notes, rounds: int) -> Report:
    user = core.add_user("engineer")
    user.remember_all(list(notes.facts.values()))
    ways = {f"MCP {version}": recall_over_mcp(core, user, version) for version in (CURRENT, OLDER)}
    calls = race({"REST": user.recall, **ways}, [question.text for question in notes.questions] * rounds)
    median = {way: percentile(50, timed) for way, timed in calls.items()}
    measures = [Measure(f"{way} beyond REST, p50 ms", median[way] - median["REST"], at_most=3) for way in ways]
    rows = [(way, median[way], percentile(95, timed)) for way, timed in calls.items()]
    return Report("Recall over MCP", measures, [Table(("Way in", "p50 ms", "p95 ms"), rows)])


def main() -> None:
    parser = parser_for(__doc__, "notes")
    parser.add_argument("--rounds", type=positive, default=3, help="how often to ask each question")
    options = parser.parse_args()
    with chosen_core() as core:
        measure(core, load_notes(options.notes), options.rounds).publish(options.json)


if __name__ == "__main__":
    main()
