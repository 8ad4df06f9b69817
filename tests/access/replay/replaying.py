"""Plays a case as its rightful caller and as everyone else, and says what went wrong."""

import re
from dataclasses import dataclass

from accounts.actor import ALL_ABILITIES, Ability
from accounts.ids import new_id
from tests.access import ways
from tests.access.markers import markers_in
from tests.access.replay.case import PEOPLE, PUBLIC, Case
from tests.access.replay.rows import rows_of, undone
from tests.access.replay.scene import Scene

_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-8[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")
_REFUSED = (401, 403, 404)
# A form may show its refusal beside the field that named the thing.
_REFUSED_BY_FORM = (*_REFUSED, 400, 422)


@dataclass
class Replay:
    scene: Scene
    case: Case
    # Go through this MCP tool instead of the endpoint behind it.
    tool: str | None = None
    # People's tokens are those of OAuth connections.
    oauth: bool = False

    def faults(self):
        self.fields = self.case.request(self.scene)
        self.needs = {Ability(ability) for ability in self.case.needs.split()}
        roles = [role for role in (f"{PEOPLE} nobody" if self.case.is_page else PUBLIC).split() if role != self.case.by]
        served = [role for role in roles if role in self.case.open_to.split()]
        keys = {role: self._key(role) for role in roles}
        lesser = self._lesser_keys()
        rightful = self._key(self.case.by, self.needs)
        subject = None if self.case.is_page or self.case.by == "subject" else self._key("subject")
        self.before = rows_of(self.scene.owner)

        for role in roles:
            if role not in served:
                yield from self._refuses(role, keys[role], role)
        for who, key in lesser.items():
            yield from self._refuses(self.case.by, key, who)
        if "colleague" in roles and "colleague" not in served:
            yield from self._hides_existence(keys["colleague"])
        if changed := self.before ^ rows_of(self.scene.owner):
            yield f"a refused caller changed {_tables(changed)}"
        if subject:
            with undone():
                yield from self._keeps_a_subject_apart(subject)
        for role in served:
            with undone():
                yield from self._serves_their_own(role, keys[role])
        yield from self._serves(self.case.by, rightful, recalls=self.case.is_page or Ability.RECALL in self.needs)

    def _key(self, role, abilities=ALL_ABILITIES):
        if self.oauth and role in f"{PEOPLE} elsewhere".split():
            return self.scene.connector(role, abilities)
        return self.scene.browser(role) if self.case.is_page else self.scene.token(role, abilities)

    def _lesser_keys(self):
        """The rightful caller, short of one thing."""
        if not self.case.is_page:
            return {f"a token without {a}": self._key(self.case.by, ALL_ABILITIES - {a}) for a in self.needs}
        if self.case.method == "GET" or self.case.open_to == PUBLIC:
            return {}
        return {"a form without its CSRF token": self.scene.browser(self.case.by, enforce_csrf_checks=True)}

    def _send(self, key, fields):
        if self.tool:
            return ways.tool(key, self.tool, fields)
        if self.case.is_page:
            return ways.page(key, self.case.method, *self.case.filled(fields), self.case.headers)
        return ways.rest(key, self.case.method, *self.case.filled(fields))

    def _refuses(self, role, key, who):
        answer = self._send(key, self.fields)
        if answer.status not in (_REFUSED_BY_FORM if self.case.is_page else _REFUSED):
            yield f"{who} was not refused: {answer.status} {answer.body[:200]}"
        yield from self._leaks(role, answer, recalls=role != self.case.by)

    def _hides_existence(self, key):
        absent = {name: _with_absent_ids(value) for name, value in self.fields.items()}
        forbidden, missing = self._send(key, self.fields), self._send(key, absent)
        if forbidden.status != missing.status or (not self.case.is_page and forbidden.body != missing.body):
            yield f"forbidden ({forbidden.body[:200]}) differs from absent ({missing.body[:200]})"

    def _serves(self, role, key, *, recalls=True):
        answer = self._send(key, self.fields)
        if answer.status != self.case.status if self.case.status else answer.status >= 400:
            yield f"{role} was not served: {answer.status} {answer.body[:200]}"
        yield from self._leaks(role, answer, recalls=recalls)

    def _serves_their_own(self, role, key):
        yield from self._serves(role, key)
        after, owner = rows_of(self.scene.owner), str(self.scene.users["owner"].id)
        # The owner's own tokens may add to what she has.
        changed = self.before - after if role in ("owner", "elsewhere") else self.before ^ after
        if hers := {row for row in changed if row.owner == owner or role == "stranger"}:
            yield f"{role} changed the owner's {_tables(hers)}"

    def _keeps_a_subject_apart(self, key):
        """It may get an answer where any agent would, and then only of its own data."""
        if "agent" not in self.case.open_to.split():
            yield from self._refuses("subject", key, "a subject")
        else:
            answer = self._send(key, self.fields)
            yield from self._leaks("subject", answer, recalls=True)
            if answer.status >= 500:
                yield f"a subject caused a failure: {answer.body[:200]}"
        members = {str(user.id) for user in self.scene.users.values()}
        if theirs := {row for row in self.before ^ rows_of(self.scene.owner) if row.owner in members}:
            yield f"a subject changed a member's {_tables(theirs)}"

    def _leaks(self, role, answer, *, recalls):
        for word in sorted(markers_in(answer.whole) - markers_in(str(self.fields))):
            if role not in self.scene.known_to[word] or (word in self.scene.texts and not recalls):
                at = answer.whole.lower().index(word)
                yield f"{role} was shown {answer.whole[max(at - 60, 0) : at + 30]!r}"


def _with_absent_ids(value):
    if isinstance(value, list):
        return [_with_absent_ids(item) for item in value]
    if isinstance(value, dict):
        return {name: _with_absent_ids(item) for name, item in value.items()}
    return _ID.sub(lambda _: str(new_id()), value) if isinstance(value, str) else value


def _tables(rows):
    return sorted({row.table for row in rows})
