"""A small invented team in an organization of its own, made with the same verbs that users call."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.actor import Actor
from accounts.errors import Conflict, NotFound, found
from accounts.sql import take_turns
from accounts.tenancy import tenant
from accounts.users import find_organization, find_user, present_users
from actions import agents, contexts, conversations, grants, handoffs, keeping, operator, projects, tokens
from actions.base import Reply
from memories.transcripts import Utterance

ORGANIZATION = "invented-demo"
PEOPLE = ("ana", "bo", "cy")
AGENT = "scout"
PROJECT = "shop"
TOKEN_LABEL = "demo"
TOKEN_LIFE = timedelta(days=7)

PROJECT_NOTES = (
    "We deploy the shop on Tuesdays by running make release from the main branch.",
    "The shop keeps its orders in PostgreSQL and its product photos in S3.",
    "Never run a database migration on a Friday.",
    "A 'basket' is an order that has not been paid for yet.",
)
SCRATCH_NOTES = (
    "My hunch is that the coupon cache makes checkout slow, but I have not checked.",
    "Idea to try: rewrite the checkout page from scratch.",
)
SHARED_ALONE = "The office door code changes on the first Monday of each month."
PRIVATE_NOTE = "I prefer short code reviews in the morning."
BO_NOTE = "I am on call for payments until the end of the month."
HANDED_OFF = "The refund bug is half fixed: the rounding is done, and the receipt email is next."
STAND_UP = (
    ("Ana", "Which payment provider should we pick for the launch?"),
    ("Bo", "I compared three, and Larkpay has the lowest fees for small orders."),
    ("Ana", "Then we go with Larkpay. Can you have it working by Thursday?"),
    ("Bo", "Yes, if Cy gets us the sandbox account today."),
)


class Member(Reply):
    name: str
    token: str
    # An agent has none.
    sign_in_path: str | None


class Demo(Reply):
    organization: str
    members: list[Member]
    # Ana's grant of the project to Bo.
    project_grant: UUID


@transaction.atomic
def load_demo() -> Demo:
    """Only the operator calls this. Loading again puts back what is missing, and duplicates nothing."""
    take_turns("demo", "")
    for name in PEOPLE:
        with suppress(Conflict):
            operator.add_person(name, ORGANIZATION, admin=name == PEOPLE[0])
    with tenant(found(find_organization(ORGANIZATION), "organization").id):
        cast = {name: Actor.of(find_user(name)) for name in PEOPLE}
        ana = cast["ana"]
        if not present_users().filter(name=AGENT).exists():
            agents.create_agent(ana, name=AGENT)
        project_grant = _share(ana, shared_alone=_keep(ana, cast["bo"]))
        secrets = {name: _issue(cast[name]) for name in PEOPLE} | {AGENT: _issue(ana, AGENT)}
    links = {name: operator.sign_in_path(name, ORGANIZATION) for name in PEOPLE}
    members = [Member(name=name, token=secret, sign_in_path=links.get(name)) for name, secret in secrets.items()]
    return Demo(organization=ORGANIZATION, members=members, project_grant=project_grant)


def _keep(ana: Actor, bo: Actor) -> UUID:
    """Returns the id of the memory that is to be shared by itself."""
    try:
        projects.get_project(ana, id=PROJECT)
    except NotFound:
        projects.create_project(ana, name=PROJECT)
    keeping.remember_batch(ana, items=[{"note": note, "project": PROJECT} for note in PROJECT_NOTES])
    if _is_open(ana, "scratch"):
        keeping.remember_batch(
            ana, items=[{"note": n, "project": PROJECT, "context": "scratch"} for n in SCRATCH_NOTES]
        )
    if _is_open(ana, "stand-up"):
        messages = [Utterance(id=str(n), speaker=speaker, text=text) for n, (speaker, text) in enumerate(STAND_UP)]
        conversations.record_conversation(
            ana, messages=messages, project=PROJECT, context="stand-up", exposure="project"
        )
    keeping.remember(ana, note=PRIVATE_NOTE)
    keeping.remember(bo, note=BO_NOTE)
    kept = keeping.remember(ana, note=SHARED_ALONE)
    if not isinstance(kept, keeping.Kept):
        raise Conflict("The demo's notes could not be derived. `engram doctor` says why.", code="not_derived")
    return kept.memories[0].id


def _is_open(ana: Actor, context: str) -> bool:
    return contexts.create_context(ana, name=context, project=PROJECT).closed_at is None


def _share(ana: Actor, shared_alone: UUID) -> UUID:
    grants.grant(ana, to=["cy"], memory=str(shared_alone), reason="Cy opens the office on Mondays")
    grants.grant(ana, to=[AGENT], project=PROJECT, pin_project=PROJECT, reason="It reviews the shop's code")
    for earlier in handoffs.list_handoffs(ana).results:
        handoffs.end_handoff(ana, id=str(earlier.id))
    handoffs.hand_off(ana, to="cy", notes=[HANDED_OFF])
    return grants.grant(ana, to=["bo"], project=PROJECT, reason="Bo works on the shop").grants[0].id


def _issue(person: Actor, agent: str | None = None) -> str:
    return tokens.create_token(person, label=TOKEN_LABEL, agent=agent, expires_at=timezone.now() + TOKEN_LIFE).token
