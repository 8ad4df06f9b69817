"""Things that a user does, each of which leaves something for an export to carry."""

from dataclasses import dataclass, field

from accounts.secrets import organization_of
from actions import chat
from memories.tasks import apply_uses
from suggestions.checkup.tasks import run_checkup
from suggestions.tasks import sweep_contexts
from tests.cast import run_worker
from tests.porting.archive.moving import post_file


@dataclass
class History:
    """Each step takes some words and a number, which picks a place or an earlier memory."""

    user: object
    colleague: object
    articles: list = field(default_factory=list)
    closed: int = 0

    def place(self, n):
        return [{}, {"project": "shop"}, {"project": "shop", "context": f"talk {self.closed}"}, {"context": "aside"}][
            n % 4
        ]

    def on_a_memory(self, n, method, verb, **body):
        """It may be refused, as restoring an active memory is."""
        if memories := [
            m for status in ("active", "retired") for m in self.user.get("memories", status=status)["results"]
        ]:
            assert (
                self.user.send(method, f"memories/{memories[n % len(memories)]['id']}{verb}", body or None).status_code
                < 500
            )

    def remember(self, words, n):
        traits = [{}, {"tags": ["a b", "c"], "metadata": {"n": n, "words": [words, 1.5]}}, {"commitment": "locked"}][
            n % 3
        ]
        self.user.post("remember", note=f"Noted on 3 May: {words}", intent=words, **traits, **self.place(n))

    def repeat(self, words, n):
        for _ in range(2):
            self.user.remember("Always write the test first.", metadata={"large": 1e300}, **self.place(n))

    def dispute(self, words, n):
        for port in (5432, 6543):
            self.user.remember(f"The database of team {n} listens on port {port}.", **self.place(n))

    def converse(self, words, n):
        said = [{"id": "1", "speaker": "ana", "text": words, "at": "2023-05-24T09:00:00+02:00"}]
        said += [
            {"speaker": "assistant", "text": "We decided to ship on Fridays."},
            {"speaker": "ana", "text": "I prefer tabs."},
        ]
        self.user.post("conversations", messages=said, **self.place(2 + n % 2))

    def observe(self, words, n):
        said = [{"role": "user", "text": text} for text in (f"Hm, {words}", "From now on, never deploy on Sundays.")]
        self.user.post("observe", messages=said, **self.place(2))

    def close(self, words, n):
        self.user.post(f"contexts/{self.user.post('contexts', name=f'talk {self.closed}', project='shop')['id']}/close")
        self.closed += 1
        sweep_contexts()

    def write(self, words, n):
        text = f"# Kiln\r\n\r\nThe kiln is fired on day {n}.\r\n\r\nIts log says {words}"
        where = {"id": self.articles[-1]} if self.articles and n % 2 else self.place(n)
        self.articles.append(self.user.post("articles", title="Kiln", text=text, **where)["id"])

    def correct(self, words, n):
        self.on_a_memory(n, "POST", "/correct", note=f"In fact {words}")

    def retire(self, words, n):
        self.on_a_memory(n, "POST", "/retire")

    def restore(self, words, n):
        self.on_a_memory(-1 - n, "POST", "/restore")

    def judge(self, words, n):
        self.on_a_memory(n, "POST", "/feedback", signal=["positive", "negative"][n % 2])

    def delete(self, words, n):
        self.on_a_memory(n, "DELETE", "")

    def use(self, words, n):
        self.user.recall("Always write the test first.")
        apply_uses()

    def be_advised(self, words, n):
        self.colleague.post(
            "suggest", to=self.user.name, items=[{"note": f"Try {words}", "tags": ["tip"]}, {"note": "Rest."}]
        )

    def decide(self, words, n):
        for entry in self.user.get("inbox")["results"]:
            waiting = [item["id"] for item in entry["items"] if item["status"] == "pending"]
            chosen = waiting if entry["kind"] == "health" else waiting[:1]
            self.user.send("POST", f"recaps/{entry['id']}/{['accept', 'reject'][n % 2]}", {"items": chosen})

    def check_up(self, words, n):
        for note in (
            "The billing service uses PostgreSQL 16 in production.",
            "The billing service uses PostgreSQL 16.",
            "Payroll is run by Quantum Xylophone Zone.",
            "The invoice from QXZ is due on Monday.",
        ):
            self.user.remember(note, tags=[note[-3:]])
        run_checkup(organization_of(self.user.token), self.user.post("checkups")["id"])

    def ask(self, words, n):
        with self.user.actor() as actor:
            chat.say(actor, message="What is written first?")

    def store(self, words, n):
        assert (
            post_file(
                self.user, "vault", words.encode() + b"\xff", priority=["standard", "critical"][n % 2]
            ).status_code
            < 300
        )

    def take(self, steps):
        for step, words, n in steps:
            getattr(self, step)(words, n)
            run_worker()


STEPS = [name for name in vars(History) if name.islower() and name[0] != "_"]
STEPS = [name for name in STEPS if name not in ("closed", "place", "on_a_memory", "take")]
