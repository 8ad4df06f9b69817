from math import inf

from tests.access.machine import endings
from tests.access.machine.run import naming, pick
from tests.access.model import Token, User
from tests.cast import person

MOST_TOKENS = 14


def add_person(run, name, organization, admin=False):
    caller = person(name, organization, admin)
    user = run.add(run.users, User(organization), name=name, id=caller.get("whoami")["id"], admin=admin, caller=caller)
    return run.add(run.tokens, Token(user), secret=caller.token, shares=True)


def add_agent(run, parent, name, secret, agent_id=None, shares=True, **reach):
    user = run.add(run.users, User(parent.organization, parent), name=name, id=agent_id, admin=False, caller=None)
    return run.add(run.tokens, Token(user, **reach), secret=secret, shares=shares)


def issuers(run):
    return run.live_tokens() if len(run.live_tokens()) < MOST_TOKENS else []


def create_agent(run, dice, token=None):
    token = token or pick(dice, issuers(run))
    name = f"agent{next(run.numbers)}"
    if made := run.attempt(token, token.shares, "POST", "agents", name=name):
        reach = {"binding": token.binding, "include_home": token.include_home, "until": token.until}
        run.tally["sub-agents" if token.user.parent else "agents"] += 1
        return add_agent(run, token.user, name, made["token"], made["id"], **reach)
    return None


def bind_token(run, dice):
    token = pick(dice, [token for token in issuers(run) if run.workplaces(token)])
    place = pick(dice, run.workplaces(token), run.places)
    holder = dice.choice([user for user in run.users if token.user in user.lineage() and user.status != "removed"])
    include_home, until = dice.random() < 0.3, min(token.until, dice.choice([inf, inf, run.world.now + 600]))
    binding, allowed = run.landing(token, place)
    allowed &= not include_home or not token.binding or token.include_home
    for_a_task = any(place.agent is holder for place in run.places)
    allowed &= holder is token.user or (token.shares and not token.binding and not for_a_task)
    fields = {"include_home": include_home, "expires_at": run.time(until), **naming(place)}
    agent = None if holder is token.user else holder.name
    if made := run.attempt(token, allowed, "POST", "tokens", label="bound", agent=agent, **fields):
        run.add(run.tokens, Token(holder, binding, include_home, until), secret=made["token"], shares=token.shares)
        run.tally["bound tokens"] += 1


def _agent_and_elder(run, dice):
    agent = pick(dice, [user for user in run.users if user.parent and user.status != "removed"])
    token = pick(dice, [token for token in run.live_tokens() if token.user in agent.parent.lineage()], run.tokens)
    return agent, token, token.user in agent.parent.lineage() and token.shares and not token.binding


def pause_or_resume(run, dice):
    paused = [user for user in run.users if user.status == "paused"]
    if paused:
        agent = dice.choice(paused)
        token = run.token_of(dice.choice(agent.parent.lineage()))
        if run.attempt(token, not token.user.parent, "POST", f"agents/{agent.name}/resume"):
            agent.status = "active"
        return
    agent, token, allowed = _agent_and_elder(run, dice)
    if run.attempt(token, allowed, "POST", f"agents/{agent.name}/pause"):
        agent.status = "paused"
        run.tally["pauses"] += 1


def remove_agent(run, dice):
    agent, token, allowed = _agent_and_elder(run, dice)
    if run.attempt(token, allowed, "DELETE", f"agents/{agent.name}"):
        endings.remove(run, agent)
        run.tally["removals"] += 1


def disable_or_enable(run, dice):
    members = [user for user in run.users if not user.parent and not user.admin]
    member = pick(dice, [user for user in members if user.status == "disabled"] or members)
    token = pick(dice, [run.token_of(user) for user in run.colleagues(member) if user.admin], run.tokens)
    allowed = token.user.admin and token.user in run.colleagues(member) and token is run.token_of(token.user)
    verb = "disable" if member.status == "active" else dice.choice(["enable", "enable", "end-shares"])
    if not run.attempt(token, allowed, "POST", f"users/{member.id}/{verb}"):
        return
    if verb == "end-shares":
        endings.end_grants(run, lambda grant: member in grant.by.lineage())
    else:
        member.status = "active" if verb == "enable" else "disabled"
        run.tally["disablings"] += verb == "disable"


STEPS = [create_agent, bind_token, pause_or_resume, remove_agent, disable_or_enable]
