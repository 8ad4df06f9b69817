"""One run: the model's world beside a real Engram, with the ids and secrets that tie the two together."""

from datetime import UTC, datetime, timedelta
from itertools import count
from math import inf

from django.test import Client

from tests.access import ways
from tests.access.markers import marker
from tests.access.model import Memory, World, around

START = datetime(2031, 3, 4, tzinfo=UTC)


class Disagreement(AssertionError):
    pass


class NothingToDo(Exception):
    """The step found nothing to act on."""


class Run:
    def __init__(self, clock, tally):
        self.world, self.clock, self.tally = World(), clock, tally
        self.users, self.places, self.tokens, self.candidates, self.history = [], [], [], [], []
        self.transcripts = []
        self.notes = []
        self.client, self.numbers = Client(), count()

    def agree(self, condition, message):
        if not condition:
            raise Disagreement("\n".join([*self.history, message]))

    def attempt(self, token, allowed, method, path, /, *, at=None, **fields):
        """Send a request that the model allows or not. Returns its reply, or None if it was rightly refused."""
        fields = {name: value for name, value in fields.items() if value is not None}
        answer = ways.rest(token.secret, method, path, fields, self.client, session_in(at))
        self.history.append(f"{describe(token, at)}: {method} {path} {fields} -> {answer.status}")
        expected = range(200, 300) if allowed and self.world.works(token) else range(400, 500)
        self.agree(answer.status in expected, f"The model expected {expected.start}s: {answer.body}")
        if answer.status >= 400:
            self.tally["refusals"] += 1
            return None
        return answer.data if answer.body else {"done": True}

    def word(self, kind):
        return marker(kind, next(self.numbers))

    def time(self, moment):
        return None if moment == inf else (START + timedelta(seconds=moment)).isoformat()

    def add(self, things, thing, **known):
        vars(thing).update(known)
        things.append(thing)
        return thing

    def add_memory(self, owner, place, exposure, kind="kept", **known):
        context = place if place and place.is_context else None
        memory = Memory(owner, context.project if context else place, context, exposure, kind)
        return self.add(self.world.memories, memory, **{"id": None, "tag": None} | known)

    def live_tokens(self):
        return [token for token in self.tokens if self.world.works(token)]

    def token_of(self, user):
        """The unbound token that the user was made with."""
        return next(token for token in self.tokens if token.user is user)

    def workplaces(self, token):
        return [place for place in self.places if self.world.may_work(token, place)]

    def colleagues(self, user):
        others = [other for other in self.users if other is not user and other.status != "removed"]
        return [other for other in others if other.organization == user.organization]

    def landing(self, token, place):
        """Where a write lands, and whether it may."""
        target = token.binding if not place or place in around(token.binding) else place
        entered = all(self.world.may_work(token, spot) for spot in (place, token.binding) if spot)
        return target, entered and not (target and target.closed)

    def holds(self, token, memory):
        """Whether the memory is the token's to change, share or erase."""
        return memory.owner is token.user and self.world.may_read(token, None, memory, "all")

    def known_memories(self):
        return [memory for memory in self.world.memories if memory.id and not memory.retired]


def pick(dice, fitting, anything=()):
    """Mostly something that fits, and now and then anything, which is likely to be refused."""
    choices = list(anything if anything and dice.random() < 0.12 else fitting)
    if not choices:
        raise NothingToDo
    return dice.choice(choices)


def naming(place, prefix=""):
    return {prefix + ("context" if place.is_context else "project"): place.id} if place else {}


def session_in(place):
    return {f"Engram-{kind.title()}": place_id for kind, place_id in naming(place).items()}


def sentence(word):
    return f"The ledger is kept in {word.title()}."


def describe(token, place=None):
    bound = f" bound to {token.binding.name}" if token.binding else ""
    return f"{token.user.name}{bound}{f' in {place.name}' if place else ''}"
