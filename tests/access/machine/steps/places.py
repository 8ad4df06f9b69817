from tests.access.machine import endings
from tests.access.machine.run import naming, pick
from tests.access.model import Place

MOST_PLACES = 9


def _builders(run):
    return run.live_tokens() if len(run.places) < MOST_PLACES else []


def create_project(run, dice, token=None):
    token, name = token or pick(dice, _builders(run)), run.word("place")
    if made := run.attempt(token, not token.binding, "POST", "projects", name=name):
        return run.add(run.places, Place(token.user), id=made["id"], name=name, agent=None)
    return None


def create_context(run, dice, token=None, project=None):
    token, name = token or pick(dice, _builders(run)), run.word("place")
    projects = [place for place in run.places if not place.is_context]
    project = project or pick(dice, [None, *(p for p in projects if run.world.may_work(token, p))], projects)
    inside, allowed = run.landing(token, project)
    if made := run.attempt(
        token, allowed and not (inside and inside.is_context), "POST", "contexts", name=name, **naming(project)
    ):
        return run.add(run.places, Place(token.user, True, inside), id=made["id"], name=name, agent=None)
    return None


def _place_and_owner(run, dice, places):
    place = pick(dice, places)
    token = pick(dice, [token for token in run.live_tokens() if token.user is place.owner], run.tokens)
    whole = token.binding in (None, place, place.project)
    return place, token, token.user is place.owner and whole and run.world.may_work(token, place)


def close_context(run, dice):
    contexts = [place for place in run.places if place.is_context and not place.closed]
    context, token, allowed = _place_and_owner(run, dice, contexts)
    if run.attempt(token, allowed, "POST", f"contexts/{context.id}/close"):
        endings.close(run, context)
        run.tally["closings"] += 1


def delete_place(run, dice):
    place, token, allowed = _place_and_owner(run, dice, run.places)
    kind = "contexts" if place.is_context else "projects"
    if run.attempt(token, allowed and token.shares, "DELETE", f"{kind}/{place.id}"):
        endings.delete(run, place)
        run.tally["places deleted"] += 1


def transfer(run, dice):
    project, token, allowed = _place_and_owner(run, dice, [place for place in run.places if not place.is_context])
    former = project.owner
    heir = pick(dice, [user for user in run.colleagues(former) if not user.parent and user.status == "active"])
    offer = run.attempt(token, allowed and not token.binding, "POST", f"projects/{project.id}/transfer", to=heir.id)
    if not offer:
        return
    run.attempt(run.token_of(heir), True, "POST", f"transfers/{offer['id']}/accept")
    hers = [m for m in run.world.memories if m.owner is former and m.project is project and m.kind == "kept"]
    passing = [memory for memory in hers if memory.exposure == "project"]
    endings.erase(run, lambda memory: memory.copy_of in passing)
    endings.end_grants(run, lambda grant: grant.on in passing or (grant.on is project and grant.by is former))
    for owned in (project, *passing):
        owned.owner = heir
    run.tally["transfers"] += 1


STEPS = [create_project, create_context, close_context, delete_place, transfer]
