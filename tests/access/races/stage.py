"""An organization in which many requests touch the same project, context, memory and agent."""

from django.http import HttpResponse

from accounts.ids import new_id
from accounts.secrets import organization_of
from memories.tasks import derive_source
from tests.cast import Caller, person


class Stage:
    def __init__(self):
        organization = f"org{new_id().hex}"
        self.ana, self.bo = ana, bo = person("ana", organization), person("bo", organization)
        self.scout = scout = ana.agent("scout")
        self.helper = scout.agent("helper")
        self.project = ana.post("projects", name="shop")["id"]
        self.context = ana.post("contexts", name="s1", project="shop")["id"]
        self.memory = ana.remember("lent fact", context="s1", exposure="project")["id"]
        self.grant = ana.grant(scout, project="shop", may_delegate=True)["id"]
        self.job = scout.post("contexts", name="job", project=self.project)["id"]
        self.scouts = scout.remember("scout's fact", project=self.project)["id"]
        self.handoff = ana.post("handoffs", to="scout", memories=[self.memory], context="s1")["id"]
        self.task = scout.post("tasks", name="review", project=self.project, memories=[self.memory])
        self.worker = Caller(self.task["token"], self.task["agent"])
        self.queued = ana.post("conversations", context="s1", messages=[{"speaker": "Ana", "text": "Hello."}])["id"]
        self.article = ana.post("articles", context="s1", title="Ports", text="All about ports.")["id"]
        self.offer = ana.post("projects/shop/transfer", to=bo.name)["id"]


def _send(role, method, path, body=lambda s: None):
    return lambda s: getattr(s, role).send(method, path.format(s=s), body(s))


def _derive(stage):
    derive_source(organization_of(stage.ana.token), stage.queued)
    return HttpResponse()


GIVING = {
    "derive": _derive,
    "write": _send("scout", "POST", "remember", lambda s: {"note": "more", "context": s.job}),
    "add a version": _send("ana", "POST", "articles", lambda s: {"id": s.article, "text": "More about ports."}),
    "write in a task": _send("worker", "POST", "remember", lambda s: {"note": "more"}),
    "grant a project": _send("ana", "POST", "grants", lambda s: {"to": "helper", "project": s.project}),
    "grant a context": _send("ana", "POST", "grants", lambda s: {"to": "helper", "context": s.context}),
    "grant as an agent": _send("scout", "POST", "grants", lambda s: {"to": "bo", "memory": s.scouts}),
    "grant to an agent": _send("ana", "POST", "grants", lambda s: {"to": "scout", "memory": s.memory}),
    "pin": _send("ana", "POST", "grants", lambda s: {"to": "helper", "memory": s.memory, "pin_context": s.context}),
    "lend": _send("scout", "POST", "grants", lambda s: {"to": "helper", "memory": s.memory, "pin_context": s.job}),
    "hand off": _send("ana", "POST", "handoffs", lambda s: {"to": "scout", "memories": [s.memory]}),
    "hand off as an agent": _send(
        "scout",
        "POST",
        "handoffs",
        lambda s: {"to": s.worker.name, "memories": [s.scouts], "context": s.task["context"]},
    ),
    "delegate": _send("scout", "POST", "tasks", lambda s: {"name": "t", "project": s.project, "memories": [s.memory]}),
    "make a sub-agent": _send("scout", "POST", "agents", lambda s: {"name": "second"}),
    "offer": _send("ana", "POST", "projects/{s.project}/transfer", lambda s: {"to": "bo"}),
}
ENDING = {
    "delete the memory": _send("ana", "DELETE", "memories/{s.memory}"),
    "delete the context": _send("ana", "DELETE", "contexts/{s.context}"),
    "delete the project": _send("ana", "DELETE", "projects/{s.project}"),
    "close the context": _send("ana", "POST", "contexts/{s.context}/close"),
    "close the task": _send("scout", "POST", "tasks/{s.task[id]}/close"),
    "revoke": _send("ana", "DELETE", "grants/{s.grant}"),
    "end the hand-off": _send("ana", "DELETE", "handoffs/{s.handoff}"),
    "remove the agent": _send("ana", "DELETE", "agents/scout"),
    "accept the transfer": _send("bo", "POST", "transfers/{s.offer}/accept"),
}
REQUESTS = GIVING | ENDING
