from dataclasses import dataclass

from tests.access.machine.run import naming, pick, sentence
from tests.access.model import Grant, Place, User, around


@dataclass(eq=False)
class Candidate:
    """It is no memory until it is accepted. Only its sender and its recipient may be shown its word."""

    id: str
    word: str
    sender: User
    to: User
    places: set[Place]
    waiting: bool = True


def suggest(run, dice):
    token = pick(dice, run.live_tokens())
    sender, place, word = token.user, dice.choice([None, *run.workplaces(token)]), run.word("candidate")
    people = [user for user in run.colleagues(sender) if not user.parent and user.status == "active"]
    to = pick(dice, [sender.parent, sender.lineage()[-1]] if sender.parent else people)
    target, allowed = run.landing(token, place)
    if sent := run.attempt(
        token, allowed, "POST", "suggest", to=to.name, items=[{"note": sentence(word)}], **naming(place)
    ):
        run.candidates.append(Candidate(sent["id"], word, sender, to, around(target)))


def accept_or_reject(run, dice):
    candidate = pick(dice, [c for c in run.candidates if c.waiting and c.places <= set(run.places)])
    sender, to, verb = candidate.sender, candidate.to, dice.choice(["accept", "accept", "reject"])
    unbound = [token for token in run.live_tokens() if not token.binding]
    token = pick(dice, [token for token in unbound if token.user is to], unbound)
    decided = run.attempt(token, token.user is to, "POST", f"recaps/{candidate.id}/{verb}")
    candidate.waiting = not decided
    if not decided or verb == "reject":
        return
    project = next((place for place in candidate.places if not place.is_context), None)
    landing = project if project and run.world.admitted(to, project) else None
    memory = run.add_memory(to, landing, "private", id=decided["memories"][0]["id"], word=candidate.word)
    if sender.parent and sender.status != "removed":
        run.add(run.world.grants, Grant(to, sender, memory, project), id=None)
    run.tally["suggestions accepted"] += 1


STEPS = [suggest, accept_or_reject]
