"""Cut text into words, keeping identifiers, paths and addresses whole."""

import re
from dataclasses import dataclass

from memories.language.english.grammar import CONTRACTIONS
from memories.language.english.lexicon import Word, look_up
from memories.language.english.naming import ABBREVIATIONS
from memories.language.normal_forms import normalize

UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0900-\u0963])"
_TOKEN = re.compile(
    rf"""https?://[^\s<>"'`()\[\]{UNSPACED}\u3000-\u303f]*[\w/](?<![{UNSPACED}])
    | (?:(?<![\w/.-])(?:--?|[~.]{{0,2}}/\.?|[.@\#$€£]))?
      {_LETTER}++ (?:(?:[-./'@+&\\]|::?(?=\w)|:\\|/\.|(?<=\d),(?=\d\d\d\b)){_LETTER}++)*+ (?:\+\+|\#|%)?
    | [{UNSPACED}]+ | &""",
    re.VERBOSE,
)
_SENTENCE_BREAK = re.compile(r"[.!?:\n\r。！？…•|—–>\u2600-\u27bf\U0001f300-\U0001faff]|\s-\s|, [\"“]")
_SENTENCE = re.compile(
    r"(?:[^.!?\n]|[.!?](?=[\w/])|(?<=\b[DM]r)\.|(?<=\b(?:Ms|St|vs))\.|(?<=\.\w)\.(?= [a-z]))++[.!?]*"
)
_PLAIN = str.maketrans("’ʼ\u2010\u2011\u2212", "''---", "\ufeff\xad")


@dataclass(slots=True)
class Token:
    text: str
    lower: str
    word: Word
    before: str  # The spaces and punctuation since the previous token.
    opens_sentence: bool = False
    is_possessive: bool = False

    @property
    def follows_space(self) -> bool:
        """Whether nothing but a space parts it from the previous token."""
        return not self.opens_sentence and self.before.isspace()


END = Token("", "", look_up(""), ".", opens_sentence=True)


def tokenize(text: str) -> list[Token]:
    """The words of `text`, with contractions spelled out and the possessive ending made a flag."""
    text = text if text.isascii() else normalize("NFC", text).translate(_PLAIN)
    tokens: list[Token] = []
    position = 0
    for match in _TOKEN.finditer(text):
        before, position = text[position : match.start()], match.end()
        opens = not tokens or (before != " " and _breaks_sentence(tokens[-1], before))
        _append(tokens, match[0], before, opens)
    return tokens


def find_sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text)


def is_foreign(tokens: list[Token]) -> bool:
    """Whether most of the lower-case words are not English."""
    words = [token for token in tokens if token.text == token.lower and token.text.isalpha()]
    # A run of Chinese or Japanese is one token but many words.
    unknown = sum(1 if token.text.islower() else len(token.text) // 2 for token in words if not token.word.is_ordinary)
    return unknown > max(2, sum(token.word.is_ordinary for token in words))


def token_at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else END


def _breaks_sentence(previous: Token, before: str) -> bool:
    is_initial = len(previous.text) == 1 and previous.text.isupper()
    if before == ". " and (previous.lower in ABBREVIATIONS or is_initial):
        return False
    return bool(_SENTENCE_BREAK.search(before))


def _append(tokens: list[Token], text: str, before: str, opens: bool) -> None:
    lower = text.lower()
    if lower in CONTRACTIONS:
        first, second = CONTRACTIONS[lower].split()
        tokens += Token(first, first, look_up(first), before, opens), Token(second, second, look_up(second), " ")
    elif lower.endswith("'s"):
        tokens.append(Token(text[:-2], lower[:-2], look_up(lower[:-2]), before, opens, is_possessive=True))
    else:
        tokens.append(Token(text, lower, look_up(lower), before, opens))
