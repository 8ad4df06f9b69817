"""Judge whether two aligned assertions are about the same thing."""

from memories.language.alignment import Alignment, Place
from memories.language.assertions import Assertion
from memories.language.english import relations
from memories.language.roles import NAME, SUBJECT, VERB, Term


def has_other_subject(pair: Alignment) -> bool:
    rivals = pair.at(Place.SUBJECT)
    if any(old.head == new.head and old.head in pair.topic for old, new in rivals):
        return True
    if any(old.lemma == new.lemma for old, new in rivals):  # Room 101 and Room 102.
        return True
    if _is_another_persons(pair.old, pair.new, pair.only_new) or _is_another_persons(pair.new, pair.old, pair.only_old):
        return True
    if _is_a_relatives(pair):
        return True
    if any(old.role == new.role == SUBJECT for old, new in pair.shared):
        # "Session tokens" may come back as "session length", but only with word of a change is that likely.
        return any(not pair.new.reports_change or NAME in (old.kind, new.kind) for old, new in rivals)
    # A subject may return as an object: "Security cut the dashboard timeout".
    if not pair.old.subject or any(SUBJECT in (old.role, new.role) for old, new in pair.shared):
        return False
    # "Scaled feed-svc to 5 replicas" has no subject, and still names another thing.
    return any(not term.is_quantity and term.role != VERB for term in pair.only_new)


def _is_another_persons(mine: Assertion, other: Assertion, only_other: list[Term]) -> bool:
    """ "I work at Acme" and "my car" tell nothing of "Ben works at Birch" and "Ben's car"."""
    strangers = [term for term in other.subject if term in only_other]
    if not (mine.is_about_speaker and strangers):
        return False
    verbs = [{term.key for term in side.terms if term.role == VERB} for side in (mine, other)]
    is_other_doer = not mine.subject and len(strangers) == len(other.subject) and verbs[0] == verbs[1]
    return any(term.is_possessor for term in strangers) or (is_other_doer and mine.words[1] == "i")


def _is_a_relatives(pair: Alignment) -> bool:
    """What "Tom's sister" does tells nothing of Tom, though "Tom's address is" may."""
    for old, new in pair.shared:
        if old.role == new.role == SUBJECT and old.is_possessor != new.is_possessor:
            owner, side = (old, pair.old) if old.is_possessor else (new, pair.new)
            acts = any(term.role == VERB for term in side.terms)
            return acts and owner.head not in pair.topic and not pair.differs_in(Place.QUANTITY)
    return False


def is_handover(pair: Alignment) -> bool:
    """Another name in a role that has one holder: "Dana owns billing", "Felix owns billing"."""
    rivals = pair.at(Place.SUBJECT) or pair.at(Place.VALUE)
    if not rivals or not set(pair.differences) <= {Place.SUBJECT, Place.VERB, Place.VALUE}:
        return False
    old, new = rivals[0]
    if SUBJECT not in (old.role, new.role) or old.head in pair.topic:
        return False
    are_people = all(term.kind == NAME and term.lemma.isalpha() for term in (old, new))
    is_same_role = all(term.role in (old.role, VERB) for term in pair.only_old)
    return are_people and is_same_role and all(map(_names_sole_holder, (pair.old, pair.new)))


def _names_sole_holder(assertion: Assertion) -> bool:
    if assertion.is_negated or relations.ADDITION.occur_in(assertion.words):
        return False
    return relations.ONE_HOLDER.occur_in(assertion.words) or (
        assertion.words[1] in ("the", "our", "my") and "is" in assertion.words
    )
