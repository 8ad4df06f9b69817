"""Going through what was said in a context for what should last."""

import re
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import QuerySet

from accounts.actor import Actor, Place
from accounts.sql import take_turns
from memories.credentials import MASK
from memories.intake import keep_sources, new_source
from memories.language.classification import classify
from memories.language.lasting import judge_lasting
from memories.language.tokens import find_sentences
from memories.language_model.client import Payer, model_label
from memories.language_model.excerpts import Excerpt
from memories.language_model.recapping import Point, recap
from memories.models import Channel, Memory, Source, Tier
from memories.queue import try_to_derive
from recall.search import search
from sharing.readable import readable
from suggestions.filing import candidate
from suggestions.models import Item, Progress

MESSAGES_PER_STEP = 500
# Every message of a transcript stays recallable, so its recap need only offer what a person would read through.
MOST_DRAFTED = 30
_SECTIONS = {"constraint": "Rules and preferences", "directive": "Rules and preferences", "episodic": "Events"}
_WEIGHTY = ("Decisions", "Rules and preferences")
_DECIDED = re.compile(r"\b(?:decid\w+|agreed|going with|chose|settled on|let's)\b", re.IGNORECASE)


def consolidate(owner: Actor, place: Place, exposure: str | None = None) -> list[Item]:
    """Keep the lasting part of working memory. Returns accepted items for that, and pending ones for the unsure."""
    owner, progress = _begin(owner, place)
    observed = list(_said(owner, Tier.WORKING, progress.consolidated)[:MESSAGES_PER_STEP])
    sure, items = [], []
    for message in observed:
        verdict, words = _lasting_part(message.text)
        if verdict != "drop" and not _already_known(owner, words):
            if verdict == "keep":
                sure.append((message, words))
            else:
                items.append(_candidate(message, words))
    if observed:
        progress.consolidated = observed[-1].serial
        progress.save()
    return _keep(owner, sure, exposure) + _without_repeats(items)


def draft(owner: Actor, place: Place) -> list[Item]:
    """Candidates from the recorded conversation, by section."""
    owner, progress = _begin(owner, place)
    messages = list(_said(owner, Tier.LASTING, progress.reflected).filter(by_assistant=False))
    points = recap(Payer(owner.organization_id, owner.user_id), [Excerpt(m.text, m.speaker) for m in messages])
    items = _without_repeats([item for n, message in enumerate(messages) for item in _drafted(message, points.get(n))])
    if messages:
        progress.reflected = messages[-1].serial
        progress.save()
    weightiest = sorted(items, key=lambda item: (item.section in _WEIGHTY, item.about), reverse=True)
    chosen = [item for item in weightiest[:MOST_DRAFTED] if not _already_known(owner, item.text)]
    return sorted(chosen, key=lambda item: (item.section, item.about))


def _drafted(message: Memory, points: Sequence[Point] | None) -> list[Item]:
    """The language model's points, if it went through this message, else what the filter keeps of it."""
    if points is None:
        verdict, words = _lasting_part(message.text)
        return [_candidate(message, words)] if verdict == "keep" else []
    items = [_candidate(message, point.text, point.section) for point in points]
    for item in items:
        item.options["drafted_by"] = model_label()
    return items


def _begin(owner: Actor, place: Place) -> tuple[Actor, Progress]:
    take_turns("reflecting", f"{owner.user_id}:{place.context}")
    pending = Source.objects.filter(owner=owner.user_id, context=place.context, status=Source.Status.PENDING)
    for source in pending.filter(messages__position__isnull=False).distinct().values_list("id", flat=True):
        _finish(pending.filter(id=source))
    progress = Progress.objects.filter(owner=owner.user_id, context=place.context).first()
    return replace(owner, place=place), progress or Progress(owner_id=owner.user_id, context_id=place.context)


def _finish(pending: QuerySet[Source]) -> None:
    while source := pending.select_for_update(no_key=True).first():
        if try_to_derive([source]) is None:
            return


def _said(owner: Actor, tier: Tier, after: int) -> QuerySet[Memory]:
    own = readable(owner).memories.filter(owner=owner.user_id, context=owner.place.context, tier=tier)
    return own.filter(position__isnull=False, serial__gt=after).order_by("serial")


def _lasting_part(text: str) -> tuple[str, str]:
    verdict = judge_lasting(text)
    if verdict == "drop":
        return verdict, ""
    sentences = [sentence.strip() for sentence in find_sentences(text) if MASK not in sentence]
    words = " ".join(sentence for sentence in sentences if judge_lasting(sentence) != "drop")
    return (judge_lasting(words), words) if words else ("drop", "")


def _already_known(owner: Actor, words: str) -> bool:
    """Whether these words only repeat what the owner can recall, as they do when recalled text is pasted back."""
    serials = [hit.serial for hit in search(owner, words, limit=10).hits]
    known = readable(owner).memories.filter(serial__in=serials).exclude(tier=Tier.WORKING)
    elsewhere = known.exclude(context=owner.place.context, position__isnull=False).values_list("text", flat=True)
    spelled = [_spelling(text) for text in elsewhere]
    return all(
        any(said in text or (text in said and len(text) > 0.6 * len(said)) for text in spelled)
        for said in map(_spelling, find_sentences(words))
    )


def _spelling(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _section_of(words: str) -> str:
    if _DECIDED.search(words):
        return "Decisions"
    inferred = classify(words)
    return _SECTIONS.get(inferred.polarity) or _SECTIONS.get(inferred.type, "Facts")


def _candidate(message: Memory, words: str, section: str = "") -> Item:
    # In a transcript "I" may be anyone.
    note = (
        words
        if message.speaker.casefold() in ("", "user") or message.tier == Tier.WORKING
        else f"{message.speaker}: {words}"
    )
    fields = {"note": note, "evidence": message.text, "said_at": message.stated_at.isoformat()}
    return candidate(fields, about=[message.serial], section=section or _section_of(words))


def _without_repeats(items: Sequence[Item]) -> list[Item]:
    return list({_spelling(item.text): item for item in items}.values())


def _keep(owner: Actor, sure: Sequence[tuple[Memory, str]], exposure: str | None) -> list[Item]:
    sources = [new_source(owner, Channel.OBSERVE, message.place, exposure or message.exposure) for message, _ in sure]
    for source, (message, words) in zip(sources, sure, strict=True):
        source.text, source.options = words, {"said_at": message.stated_at.isoformat()}
    derived = keep_sources(owner, sources) or {}
    items = []
    for source, (message, _) in zip(sources, sure, strict=True):
        if memories := derived.get(source.id):
            Memory.objects.filter(serial=message.serial).update(copy_of=memories[0])
            items.append(Item(section="Kept").became(memories))
    return items
