"""A chatbot with one token, and an isolated memory for each of its users.

    engram tokens create chatbot --service
    ENGRAM_URL=... ENGRAM_TOKEN=... python examples/chatbot.py

The users are invented, and `reply` stands where a language model would. It erases them at the end.
"""

import json

from engram_client import Engram

CHAT = [
    ("user-1", "I am allergic to peanuts."),
    ("user-2", "I am allergic to shellfish."),
    ("user-1", "What am I allergic to?"),
    ("user-2", "What am I allergic to?"),
    ("user-1", "/export"),
    ("user-1", "/forget"),
    ("user-1", "What am I allergic to?"),
    ("user-2", "/forget"),
]


def reply(service: Engram, user_id: str, message: str) -> str:
    """`user_id` must come from your own sign-in: whoever chooses it chooses whose memory is read."""
    memory = service.using(subject=user_id)
    if message == "/export":
        return json.dumps([kept["text"] for kept in memory.export_subject()["memories"]])
    if message == "/forget":
        return f"Memories erased: {memory.erase_subject()['erased']}."
    if message.endswith("?"):
        hits = memory.recall(message, limit=1)["results"]
        return f"You told me: {hits[0]['text']}" if hits else "You have not told me."
    memory.remember(message)
    return "I will remember that."


def main() -> None:
    with Engram() as service:
        for user_id, message in CHAT:
            print(f"{user_id}: {message}\n   bot: {reply(service, user_id, message)}")


if __name__ == "__main__":
    main()
