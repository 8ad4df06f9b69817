from collections.abc import Mapping

from rest_framework import serializers

from engram_site.api.fields import Choice, Line, List, Strict, Text
from engram_site.api.requests.common import MAX_LIMIT, Paged, Placed
from engram_site.api.requests.recall import budget_field
from notes.models import MAX_TITLE, Layer, Proposal, Purpose
from notes.writing import MAX_EVIDENCE

MAX_NAME = 100
MAX_EXCERPTS = 10
_IN_A_FACTORY = [Layer.FACTORY.value, Layer.WORKFLOW.value, Layer.CREW.value, Layer.WORKER.value]


def purpose_field() -> Choice:
    return Choice(Purpose.values, required=False)


def evidence_field() -> List:
    return List(child=Line(), required=False, max_length=MAX_EVIDENCE, help_text="Ids of sources or completed runs.")


def number_field(required: bool = True, lowest: int = 1) -> serializers.IntegerField:
    return serializers.IntegerField(required=required, min_value=lowest, max_value=2**31 - 1)


def ids_field() -> List:
    return List(child=Line(), min_length=1, max_length=MAX_LIMIT)


class ScopeReference(Strict):
    """As text it is an id, a name, or `kind:name`."""

    kind = Choice(Layer.values, required=False)
    id = Line(500, required=False, help_text="An id or a name. The organization needs none.")

    def to_internal_value(self, data: object) -> object:
        if isinstance(data, str):
            kind, _, name = data.partition(":")
            is_kind = kind.strip().lower() in Layer.values
            data = {"kind": kind, "id": name or None} if is_kind else {"id": data}
        if isinstance(data, Mapping) and not (data.get("kind") or data.get("id")):
            raise serializers.ValidationError("Give the scope's kind, its id, or both.")
        return super().to_internal_value(data)


class NoteWords(Strict):
    title = Line(MAX_TITLE)
    body = Text()
    purpose = purpose_field()


class NewNote(NoteWords):
    scope = ScopeReference(required=False)
    evidence = evidence_field()


class NoteFilters(Paged):
    scope = Line(600, required=False, help_text="An id, a name, or kind:name.")
    archived = serializers.BooleanField(required=False)

    def validate_scope(self, value: str) -> object:
        return ScopeReference().run_validation(value)


class NoteEdit(Strict):
    title = Line(MAX_TITLE, required=False)
    body = Text(required=False)
    purpose = purpose_field()
    evidence = evidence_field()


class NoteRevision(NoteEdit):
    revision = number_field()
    detach = evidence_field()
    reviewed = serializers.BooleanField(required=False)


class ExactTitle(Strict):
    title = Line(MAX_TITLE)


class ExactName(Strict):
    name = Line(500)


class NoteIds(Strict):
    notes = ids_field()


class RuleFile(Strict):
    name = Line(4096)
    text = Text(allow_blank=True)


class NoteImport(Strict):
    files = List(child=RuleFile(), min_length=1, max_length=MAX_LIMIT)
    scope = ScopeReference(required=False)


class NotesPreviewing(Strict):
    scope = ScopeReference(required=False)
    workflow = Line(required=False)
    crew = Line(required=False)
    worker = Line(required=False)
    budget_tokens = budget_field()


class ScopeSettings(Strict):
    name = Line(MAX_NAME, required=False)
    repositories = List(child=Line(500), required=False, max_length=20, help_text="A run reads only the first.")
    leader = Line(required=False, allow_blank=True)
    members = List(child=Line(), required=False, max_length=MAX_LIMIT)
    reviewer = Line(required=False, allow_blank=True)
    external = serializers.BooleanField(required=False, help_text="An external worker reads no repository's notes.")


class NewScope(ScopeSettings):
    kind = Choice([Layer.WORKSPACE.value, *_IN_A_FACTORY])
    name = Line(MAX_NAME)
    parent = Line(required=False)  # type: ignore[assignment]


class ScopeFilters(Paged):
    kind = Choice(Layer.values, required=False)


class WorkspaceRole(Strict):
    name = Line()
    role = Choice(["reader", "editor", "none"])


class RepositoryIdentity(Strict):
    remote = Line(500, required=False, help_text="The git remote's URL. Credentials in it are dropped.")
    provider = Line(MAX_NAME, required=False)
    remote_id = Line(required=False, help_text="The provider's own id for the repository.")


class RepositoryConnection(RepositoryIdentity):
    remote = Line(500, help_text="The git remote's URL. Credentials in it are dropped.")
    files = List(child=RuleFile(), required=False, max_length=MAX_LIMIT)


class RepositoryChange(RepositoryIdentity):
    approved = serializers.BooleanField(required=False)


class NewRun(Placed):
    context = Line(help_text="A context's id, or your own name for it.")
    workflow = Line()
    crew = Line(required=False)
    worker = Line(required=False)


class NewProposal(NoteWords, Placed):
    # No enum, since each prompt that lists the tool would pay for it.
    layer = Line(required=False, help_text="organization, workspace, factory, repository, workflow or worker.")
    excerpts = List(child=Line(2000), required=False, max_length=MAX_EXCERPTS)

    def validate_layer(self, value: str) -> object:
        return Choice(Layer.values).run_validation(value)


class ProposalFilters(Paged):
    status = Choice([*Proposal.Status.values, "all"], required=False)


class Approval(NoteEdit):
    revision = number_field(required=False, lowest=0)


class ProposalDecisions(Strict):
    proposals = ids_field()
    decision = Choice(["approve", "reject"])


class NewPack(NoteIds):
    name = Line(MAX_NAME)
    description = Line(500, required=False, allow_blank=True)


class InWorkspace(Strict):
    workspace = Line()


class FactoryVersionChoice(Strict):
    version = number_field(required=False)


class ExportedNote(NoteWords):
    purpose = Choice(Purpose.values)


class FactoryLayer(Strict):
    kind = Choice(_IN_A_FACTORY)
    name = Line(MAX_NAME)
    notes = List(child=ExportedNote(), max_length=MAX_LIMIT)


class FactoryRestoring(FactoryVersionChoice):
    layers = List(child=FactoryLayer(), required=False, min_length=1, max_length=MAX_LIMIT)
    omitted = number_field(required=False, lowest=0)


class LearningDraft(Strict):
    draft = number_field()


class LearningReview(LearningDraft):
    instructions = Text(required=False)


class LearningEvaluation(LearningDraft):
    passed = serializers.BooleanField()
    evaluation = Text(5000, help_text="What was run, and how it went.")
