"""The organization in which every access case is played. All that its users keep carries a marker."""

from collections import defaultdict

from django.test import Client

from accounts import tokens
from accounts.actor import ALL_ABILITIES, Ability, Actor, Place
from accounts.models import Service, User
from accounts.subjects import SERVICE_ABILITIES
from tests.access.markers import marker
from tests.access.ways import SubjectKey
from tests.cast import Caller, person, run_worker
from tests.connecting import connect


class Scene:
    """Ana, the owner, shares the project with the borrower, who so reads `memory` and not `private`."""

    def __init__(self):
        self.known_to, self.texts = defaultdict(set), set()
        self.owner, self.colleague, self.borrower = person("ana"), person("cy"), person("bo")
        self.admin, self.stranger = person("root", admin=True), person("zed", "birch", admin=True)
        self.agent = self.owner.agent("scout")
        # An end user of the owner's service, who goes by her name.
        self.subject = Caller(self.owner.post("tokens", label="chatbot", service=True)["token"], "").as_subject("ana")
        self._keep()
        self.users = {
            role: self._user(role) for role in ("owner", "colleague", "borrower", "admin", "stranger", "agent")
        }
        self.browsers = {role: getattr(self, role).browser() for role in self.users if role != "agent"}

    def _keep(self):
        owner = self.owner
        self.project = owner.post("projects", name=self.name(also="borrower"), folder=f"/src/{self.name()}")["id"]
        self.context = owner.post("contexts", name=self.name(), project=self.project)["id"]
        self.other_project = owner.post("projects", name=self.name(also="elsewhere"))["id"]
        here = {"project": self.project, "context": self.context}
        hidden = {"tags": [self.text()], "metadata": {"key": self.text()}, "intent": self.text()}
        shared = owner.remember(self.note(also="borrower"), exposure="project", **here, **hidden)
        self.memory, self.source = shared["id"], shared["provenance"]["source"]
        self.private = owner.remember(self.note(), exposure="private", **here)["id"]
        owner.remember(self.note())
        owner.post("conversations", **here, messages=[{"speaker": self.text(), "text": self.note()}])
        self.grant = owner.grant(self.borrower, project=self.project, reason=self.name())["id"]
        for role in ("colleague", "borrower", "admin", "stranger", "subject"):
            getattr(self, role).remember(self.note(of=role))
        self.agent.remember(self.note(also="agent"))
        run_worker()

    def name(self, of="owner", also=""):
        """A new marker that only these roles may ever be shown."""
        word = marker("word", len(self.known_to))
        self.known_to[word] = {of, *also.split()}
        return word

    def text(self, of="owner", also=""):
        """A marker for what is remembered: a token must also have `recall` to be shown it."""
        word = self.name(of, also)
        self.texts.add(word)
        return word

    def note(self, of="owner", also=""):
        """A statement with a new marker. The query "ledger" finds every one."""
        return f"The ledger is kept in {self.text(of, also).title()}."

    def token(self, role, abilities=ALL_ABILITIES):
        if role == "nobody":
            return None
        if role == "subject":
            return self._subject_key(set(abilities) & SERVICE_ABILITIES)
        user = self.users["owner" if role == "elsewhere" else role]
        binding = Place(self.other_project) if role == "elsewhere" else None
        abilities = set(abilities) - ({Ability.APPROVE} if user.is_agent else set())
        with getattr(self, "owner" if role == "elsewhere" else role).tenant():
            return tokens.issue(user, label="replay", abilities=abilities, binding=binding)[1]

    def connector(self, role, abilities=ALL_ABILITIES):
        """An OAuth client's access token."""
        place = {"project": self.other_project} if role == "elsewhere" else {}
        return connect(Actor.of(self.users["owner" if place else role]), abilities, **place)

    def _subject_key(self, abilities):
        with self.owner.tenant():
            service = Service.objects.get(owner=self.users["owner"], name="chatbot")
            secret = tokens.issue(service.owner, label="replay", abilities=abilities, service_id=service.id)[1]
        return SubjectKey(secret, self.subject.name)

    def browser(self, role, **options):
        """A browser of its own, so that signing out of one leaves the role signed in for the next case."""
        client = Client(**options)
        if role != "nobody":
            client.cookies.load({name: cookie.value for name, cookie in self.browsers[role].cookies.items()})
        return client

    def cast(self, role, token):
        """Add a role, such as a task's sub-agent, that a case can be `by`."""
        setattr(self, role, Caller(token, role))
        self.users[role] = self._user(role)

    def _user(self, role):
        with getattr(self, role).actor() as actor:
            return User.objects.get(id=actor.user_id)
