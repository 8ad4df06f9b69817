from math import inf

from tests.access.machine import endings
from tests.access.machine.run import naming, pick
from tests.access.model import Grant, Memory, Place, around


def may_pin(run, token, pin):
    return not pin or (run.world.may_work(token, pin) and run.world.is_open(pin))


def deadline(run, dice):
    return run.world.now + dice.choice([inf, inf, 60, 600])


def record(run, new, reply):
    """Granting the same thing again changes the terms of the grant that stands."""
    identity = (new.by, new.to, new.on, new.pin, new.parent)
    for old in run.world.grants:
        if (old.by, old.to, old.on, old.pin, old.parent) == identity and run.world.now < old.until:
            old.until, old.may_delegate = new.until, new.may_delegate
            endings.end_grants(run, lambda loan, old=old: loan.parent is old and not old.may_delegate)
            return
    run.add(run.world.grants, new, id=reply["id"])


def grant(run, dice, token=None, target=None, to=None, pin=None, delegable=False):
    token = token or pick(dice, [t for t in run.live_tokens() if any(run.holds(t, m) for m in run.world.memories)])
    own = [memory for memory in run.known_memories() if run.holds(token, memory)]
    target = target or pick(dice, dice.choice([own, run.workplaces(token) or own]), run.places)
    to = to or pick(dice, run.colleagues(token.user), [user for user in run.users if user.id])
    if not delegable and dice.random() < (0.5 if to.parent else 0.05):
        pin = pick(dice, [None, *run.workplaces(token) * 3], run.places)
    may_delegate = delegable or dice.random() < (0.6 if to.parent else 0.05)
    new = Grant(token.user, to, target, pin, deadline(run, dice), may_delegate)

    whole = isinstance(target, Memory) or (
        run.world.may_work(token, target) and token.binding in (None, *around(target))
    )
    terms_fit = may_pin(run, token, pin) and (to.parent or not (pin or may_delegate))
    allowed = token.shares and whole and terms_fit and to in run.colleagues(token.user)
    fields = {"memory": target.id} if isinstance(target, Memory) else naming(target)
    fields |= {"expires_at": run.time(new.until), "may_delegate": may_delegate, **naming(pin, "pin_")}
    if made := run.attempt(token, allowed, "POST", "grants", to=to.id or to.name, **fields):
        record(run, new, made["grants"][0])
        run.tally["pinned grants" if pin else "unpinned grants"] += 1


def lendable(run, user, memory):
    held = [grant for grant in run.world.grants if grant.to is user and grant.may_delegate]
    return [grant for grant in held if run.world.reaches(grant, memory)]


def _children(run, user):
    return [child for child in run.colleagues(user) if child.parent is user]


def lend(run, dice):
    lenders = [token for token in run.live_tokens() if token.user.parent and _children(run, token.user)]
    offers = [(token, m) for token in lenders for m in run.known_memories() if lendable(run, token.user, m)]
    borrowed = [(token, m) for token in lenders for m in run.known_memories() if m.owner is not token.user]
    token, memory = pick(dice, offers, borrowed)
    to = pick(dice, _children(run, token.user), run.colleagues(token.user))
    context = pick(dice, [place for place in run.workplaces(token) if place.is_context])
    parents = {g.id: g for g in lendable(run, token.user, memory) if not g.pin or g.pin in around(context)}
    allowed = token.shares and parents and to.parent is token.user and may_pin(run, token, context)
    allowed = allowed and run.world.may_read(token, context, memory, "all")
    until = deadline(run, dice)
    fields = {"to": to.name, "memory": memory.id, "pin_context": context.id, "expires_at": run.time(until)}
    if made := run.attempt(token, allowed, "POST", "grants", **fields):
        [loan] = made["grants"]
        run.agree(loan["parent"] in parents, "The loan hangs on a grant that does not cover it.")
        record(run, Grant(token.user, to, memory, context, until, parent=parents[loan["parent"]]), loan)
        run.tally["loans"] += 1


def _within_binding(token, grant):
    if isinstance(grant.on, Place):
        return token.binding in (None, *around(grant.on))
    at_home = token.include_home and grant.on.owner is token.user and not grant.on.project
    lent_here = grant.parent and token.binding in around(grant.pin)
    return token.binding in (None, grant.on.project, grant.on.context) or at_home or lent_here


def revoke(run, dice):
    standing = [grant for grant in run.world.grants if grant.id and run.world.stands(grant)]
    ending = pick(dice, [*standing, *(grant.parent for grant in standing * 3 if grant.parent)])
    deciders = (ending.by, ending.on.owner if ending.parent else None)
    token = pick(dice, [token for token in run.live_tokens() if token.user in deciders], run.tokens)
    parts = [grant for grant in run.world.grants if grant.id == ending.id]  # A hand-off has one to each snapshot.
    allowed = token.shares and token.user in deciders and all(_within_binding(token, part) for part in parts)
    if run.attempt(token, allowed, "DELETE", f"grants/{ending.id}"):
        endings.end_grants(run, lambda grant: grant in parts)
        run.tally["revocations"] += 1


STEPS = [grant, lend, revoke]
