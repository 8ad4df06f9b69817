"""A coordinator gives three sub-agents one memory each, and accepts what they find.

    ENGRAM_URL=... ENGRAM_TOKEN=... python examples/coordinator.py

The facts are invented, and `work` stands where a language model would. It keeps them in the project `launch-example`.
"""

import asyncio
from contextlib import suppress

from engram_client import AsyncEngram, Conflict

PROJECT = "launch-example"
# Each sub-agent's question, and the one fact that it is lent.
JOBS = {
    "What is the launch budget?": "The launch budget is 4,000 euros.",
    "Which venue is booked for the launch?": "The Old Mill is the venue booked for the launch.",
    "How many guests are invited to the launch?": "We invited 120 guests to the launch.",
}


async def work(sub_agent: AsyncEngram, task_id: str, question: str) -> None:
    """All that a sub-agent has is its token, which reads only what was lent to it."""
    found = [hit["text"] for hit in (await sub_agent.recall(question))["results"]]
    readable = [memory async for memory in sub_agent.memories()]
    finding = f"Checked for the launch plan: {found[0]}" if found else f"Still open: {question}"
    await sub_agent.return_result(task_id, f"I could read {len(readable)} of {len(JOBS)} facts.", suggest=[finding])


async def delegate(coordinator: AsyncEngram, question: str, fact: str) -> None:
    kept = await coordinator.remember(fact)
    task = await coordinator.delegate_task(question, memories=[m["id"] for m in kept["memories"]], ttl_seconds=300)
    try:
        await work(coordinator.using(token=task["token"]), task["id"], question)
    finally:
        done = await coordinator.close_task(task["id"])
    print(f"{question} {done['result']}")
    if done["recap"]:
        for memory in (await coordinator.accept(done["recap"]))["memories"]:
            print(f"  Accepted: {memory['text']}")


async def main() -> None:
    async with AsyncEngram() as engram:
        with suppress(Conflict):
            await engram.create_project(PROJECT)
        coordinator = engram.using(project=PROJECT)
        await asyncio.gather(*(delegate(coordinator, question, fact) for question, fact in JOBS.items()))


if __name__ == "__main__":
    asyncio.run(main())
