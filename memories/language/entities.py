"""Find the people, places, products and identifiers that a text names."""

import re
from collections.abc import Iterator

from memories.language.english import calendar_words, grammar, naming
from memories.language.identifiers import is_identifier, is_noun_compound
from memories.language.normal_forms import normalize
from memories.language.tokens import Token, is_foreign, token_at, tokenize

LONGEST_NAME = 200
MOST_WORDS_IN_NAME = 5

_NUMBER = re.compile(r"[#v]?\d+(?:\.\d+)*(?:\.x|[A-Z]|[a-d])?")
_PLURAL_ACRONYM = re.compile(r"\b([A-Z]{2,})s$")
_KEY_NOISE = re.compile(r"[\u0300-\u036f]|^https?://(?:www\.)?|^the |^@|['’]s$|['’]|/$")
_KEY_SEPARATOR = re.compile(r"(?<=\d)[\s_.-]++(?=\d)|(?P<droppable>(?:[\s_.\u2010-\u2015-]|#(?=\d))++)")
_STROKED_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SINGULAR_AUXILIARIES = grammar.MODALS | {"is", "was", "has", "had", "does", "did"}


def find_entities(text: str) -> list[str]:
    """The names in `text`, in order. A product with a version gives both: "Go 1.22" and "Go"."""
    found: dict[str, str] = {}
    for name in find_names(tokenize(text)):
        if len(name) <= LONGEST_NAME and (key := entity_key(name)):
            found.setdefault(key, name)
    return list(found.values())


def entity_key(name: str) -> str:
    """What all spellings of one name share: "Checkout API's" and "checkout-api" both give "checkoutapi"."""
    folded = normalize("NFKD", name.strip()).casefold().translate(_STROKED_LETTERS)
    # Between digits a separator counts: Go 1.22 is not Go 12.2.
    return _KEY_SEPARATOR.sub(lambda match: "" if match["droppable"] else ".", _KEY_NOISE.sub("", folded))


def find_names(tokens: list[Token]) -> Iterator[str]:
    is_english = not is_foreign(tokens)
    index = 0
    while index < len(tokens):
        token, end = tokens[index], index + 1
        if token.lower in naming.NUMBERED and _is_numbered(tokens, index):
            yield f"{token.text} {tokens[end].text}"
            end += 1
        elif _is_identifier(token):
            yield token.text
        elif _starts_proper_name(tokens, index) and (is_english or not _is_plain_opener(tokens, index)):
            end = _end_of_proper_name(tokens, index)
            yield from _proper_names(tokens, index, end)
        elif is_english and _is_lower_case_name(tokens, index):
            yield from _proper_names(tokens, index, end)
        index = end


def _proper_names(tokens: list[Token], start: int, end: int) -> Iterator[str]:
    words = tokens[start:end]
    if len(words) > MOST_WORDS_IN_NAME or words[0].lower in naming.WISHES:  # A Heading In Title Case, or a greeting.
        yield from (token.text for token in words if not token.word.is_ordinary and _is_capitalized(token))
        return
    name = _PLURAL_ACRONYM.sub(r"\1", " ".join(token.text for token in words))
    if _is_numbered(tokens, end - 1):
        number = tokens[end].text
        yield f"{name} {number}"
        if len(words) == 1 and words[0].word.is_ordinary and "." not in number:
            return
    yield name


def _is_identifier(token: Token) -> bool:
    text = token.text
    if text.isalpha() or len(text) > LONGEST_NAME or token.lower in naming.NEVER_NAMES:
        return False
    is_double_name = "-" in text and text.istitle() and text.replace("-", "").isalpha()
    return not is_double_name and is_identifier(text)


def _is_capitalized(token: Token) -> bool:
    text = token.text
    if text == token.lower or not text[0].isalpha():
        return False
    if token.lower in naming.NEVER_NAMES:
        return text == "US"
    if text.isupper() and token.word.is_common:  # An acronym such as REST, or SHOUTING.
        return len(text) <= 4 and token.word.is_mostly_noun and len(text) > 1
    return not _is_identifier(token)


def _starts_proper_name(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.text == token.lower:
        return False
    if token.lower in naming.ALSO_FIRST_NAMES:
        return _acts_as_subject(tokens, index) and token_at(tokens, index - 1).lower not in grammar.PREPOSITIONS
    if not _is_capitalized(token) or len(token.text) == 1:
        return False
    if token.text.isupper():
        return not token.word.is_ordinary or not _is_amid_shouting(tokens, index)
    has_inner_capital = token.text[1:] != token.lower[1:]
    return has_inner_capital or not token.opens_sentence or _is_opening_name(tokens, index)


def _is_plain_opener(tokens: list[Token], index: int) -> bool:
    """In a language whose words we do not know, the capital that opens a sentence tells nothing."""
    token = tokens[index]
    is_alone = not token_at(tokens, index + 1).text.istitle()
    return token.opens_sentence and token.text.istitle() and is_alone and not token.word.is_name


def _is_amid_shouting(tokens: list[Token], index: int) -> bool:
    neighbours = token_at(tokens, index - 1), token_at(tokens, index + 1)
    return any(token.text.isupper() and token.word.is_ordinary and token.text != "I" for token in neighbours)


def _is_opening_name(tokens: list[Token], index: int) -> bool:
    """Every sentence opens with a capital, so the word and its company must decide."""
    token, following = tokens[index], token_at(tokens, index + 1)
    word = token.word
    if "-" in token.text or "/" in token.text:
        return is_noun_compound(token.lower) and _acts_as_subject(tokens, index)
    if not word.is_ordinary:
        is_in_company = following.text.istitle() or _acts_as_subject(tokens, index)
        return word.is_name or is_in_company or not _looks_derived(token.lower)
    if _is_numbered(tokens, index) and ("." in following.text or (word.is_mostly_noun and not word.form)):
        return True
    if following.follows_space and following.text.istitle() and _is_capitalized(following):
        return _opens_longer_name(token, following)
    if word.is_name and not word.is_common and not word.form:
        return True
    return (word.is_name or _lacks_its_article(token, following)) and not word.form and _acts_as_subject(tokens, index)


def _opens_longer_name(token: Token, following: Token) -> bool:
    """As in "Apple Pay" and "Golden Gate", but not "Ask Marisol" or "Production Postgres"."""
    word = token.word
    if token.lower in naming.PLACE_PREFIXES:
        return True
    is_modifier = word.parts.startswith(("n", "a")) and not word.form
    is_compound = is_modifier and following.word.is_ordinary and (word.is_mostly_noun or not following.word.is_name)
    return not word.is_mostly_verb and (word.is_name or is_compound)


def _lacks_its_article(token: Token, following: Token) -> bool:
    """A countable noun needs one, so "Magpie" in "Magpie belongs to Ana" is no bird. Terse notes omit it too."""
    word = token.word
    if not (word.is_countable and word.is_mostly_noun) or word.form or token.lower in naming.KINDS_OF_THING:
        return False
    return not word.is_common or (token.text.istitle() and following.word.form == "s" and following.word.is_mostly_verb)


def _looks_derived(word: str) -> bool:
    return word.endswith(("ing", "ed", "ly", "tion", "tions", "ness", "able", "ment", "ity", "ise"))


def _acts_as_subject(tokens: list[Token], index: int) -> bool:
    if tokens[index].is_possessive:
        return True
    verb = token_at(tokens, index + 1)
    if verb.lower in grammar.FILLER_ADVERBS or verb.lower == "never":
        index += 1
        verb = token_at(tokens, index + 1)
    if not verb.follows_space:
        return False
    if verb.lower in _SINGULAR_AUXILIARIES:
        return True
    forms = ("s",) if tokens[index].word.is_mostly_verb else ("s", "ed")  # Not "See attached".
    is_finite = verb.word.can_be_verb and verb.word.form in forms and verb.text == verb.lower
    # In "Bill payments are late" the verb is still to come.
    return is_finite and token_at(tokens, index + 2).lower not in grammar.AUXILIARIES


def _end_of_proper_name(tokens: list[Token], start: int) -> int:
    end = start + 1
    while not tokens[end - 1].is_possessive and _is_adjacent(tokens[end - 1], token_at(tokens, end)):
        if _continues_name(tokens[end - 1], tokens[end]):
            end += 1
        elif joiners := _count_joiners(tokens, end):
            end += joiners + 1
        else:
            break
    return end


def _is_adjacent(previous: Token, token: Token) -> bool:
    follows_initial = token.before == ". " and len(previous.text) == 1 and not token.word.is_common
    return token.follows_space or follows_initial


def _continues_name(previous: Token, token: Token) -> bool:
    if not _is_capitalized(token) or (token.lower in naming.NUMBERED and not previous.word.is_ordinary):
        return False
    # "Acme CTO" and "AWS Frankfurt" are two things each; "Checkout API" is one.
    if token.text.isupper() != previous.text.isupper() and len(token.text) > 1 and len(previous.text) > 1:
        return previous.word.is_ordinary or token.word.is_ordinary
    return not token.text.isupper() or len(token.text) == 1


def _count_joiners(tokens: list[Token], index: int) -> int:
    """The small words inside "Lord of the Rings" or "Ana van der Berg"; none in "Ana of Acme"."""
    joiner = tokens[index].text
    if joiner not in naming.NAME_JOINERS or (joiner == "of" and not tokens[index - 1].word.is_ordinary):
        return 0
    count = 2 if token_at(tokens, index + 1).text in ("the", "der", "den", "la") else 1
    following = token_at(tokens, index + count)
    return count if following.follows_space and _is_capitalized(following) else 0


def _is_numbered(tokens: list[Token], index: int) -> bool:
    """Whether a number follows that belongs to the name, and counts nothing as in "gave Ana 3 books"."""
    number, after = token_at(tokens, index + 1), token_at(tokens, index + 2)
    if tokens[index].is_possessive or not number.follows_space or not _NUMBER.fullmatch(number.text):
        return False
    if not after.follows_space:
        return True
    is_plural = after.word.form == "s" and after.word.is_mostly_noun
    has_object = token_at(tokens, index + 3).lower in grammar.DETERMINERS or tokens[index].opens_sentence
    is_counted = is_plural and not (after.word.can_be_verb and has_object) and "." not in number.text
    return not (is_counted or after.lower in calendar_words.UNITS or after.lower in calendar_words.MONTHS)


def _is_lower_case_name(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    if token.text != token.lower or len(token.text) < 3 or token.lower in naming.NEVER_NAMES:
        return False
    previous, following = token_at(tokens, index - 1), token_at(tokens, index + 1)
    if previous.lower in naming.NAMING_VERBS and token_at(tokens, index - 2).lower not in grammar.SUBJECT_PRONOUNS:
        return (token.word.is_mostly_noun and not token.word.is_common) or not token.word.is_ordinary
    if token.before.endswith("`") and following.before.startswith("`"):
        return True
    if token.word.is_ordinary:
        if not token.opens_sentence:
            return False
        is_label = following.before.startswith(":")
        is_present = following.word.form != "ed" and _acts_as_subject(tokens, index)
        return _lacks_its_article(token, following) and (is_label or is_present)
    if not token.text.isalpha():
        return is_noun_compound(token.text) and _stands_as_name(tokens, index)
    if token.word.is_name:
        return len(token.text) > 3 or (not following.text[:1].isdigit() and _stands_as_name(tokens, index))
    return token.text.isascii() and not _looks_derived(token.text) and _stands_as_name(tokens, index)


def _stands_as_name(tokens: list[Token], index: int) -> bool:
    """A name takes no article, and describes no noun but its own kind: "the walletd service"."""
    previous, following = token_at(tokens, index - 1), token_at(tokens, index + 1)
    if following.lower in naming.KINDS_OF_THING or previous.lower in naming.KINDS_OF_THING:
        return True
    if tokens[index].follows_space and (previous.lower in grammar.DETERMINERS or previous.lower in grammar.BE):
        return False
    if _acts_as_subject(tokens, index):
        return True
    is_governed = tokens[index].opens_sentence or previous.word.can_be_verb or previous.lower in grammar.CLOSED_CLASS
    return is_governed and not (following.follows_space and following.word.is_mostly_noun)
