"""Where each run starts. Loans need several things at once, which random steps alone would seldom line up."""

from contextlib import suppress

from tests.access.machine.run import NothingToDo
from tests.access.machine.steps.accounts import add_person, bind_token, create_agent
from tests.access.machine.steps.delegation import delegate_task, hand_off
from tests.access.machine.steps.grants import grant, lend
from tests.access.machine.steps.keeping import EXPOSURES, queue_conversation, remember
from tests.access.machine.steps.places import create_context, create_project


def open_world(run, dice, crowd):
    ana, bo = add_person(run, "ana", "acme"), add_person(run, "bo", "acme")
    add_person(run, "root", "acme", admin=True)
    # The other organization has an Ana too.
    namesake = add_person(run, "ana", "birch", admin=True)
    create_agent(run, dice, namesake)
    remember(run, dice, namesake, create_project(run, dice, namesake))

    scout = create_agent(run, dice, dice.choice([ana, bo]))
    create_agent(run, dice, scout)
    project = create_project(run, dice, ana)
    context = create_context(run, dice, ana, project)
    for exposure in EXPOSURES:
        remember(run, dice, ana, context, exposure)
    grant(run, dice, ana, dice.choice([project, context]), scout.user, dice.choice([None, project]), delegable=True)
    create_context(run, dice, scout, project if run.world.may_work(scout, project) else None)
    many = [remember, remember, remember, grant] * (1 + crowd // 3)
    for step in [*many, grant, grant, lend, lend, bind_token, hand_off, delegate_task, queue_conversation]:
        with suppress(NothingToDo):
            step(run, dice)
