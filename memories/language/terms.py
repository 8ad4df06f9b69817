"""Splits text into the terms that keyword search matches."""

import re
import threading

import Stemmer

from memories.language.normal_forms import normalize

MAX_TERM_LENGTH = 200
STOP_WORDS = frozenset(
    """a about above after again all also am an and any are aren as at be because been before being below between both
    but by can could couldn d did didn do does doesn doing don down during each for from further had hadn has hasn have
    haven having he her here hers herself him himself his how i if in into is isn it its itself just ll m me more most
    my myself no nor not of off on once only or other our ours ourselves out over own re s same she should shouldn so
    some such t than that the their theirs them themselves then there these they this those through to too under until
    up ve very was wasn we were weren what when where which while who whom whose why will with would wouldn you your
    yours yourself yourselves
    aber auch auf bei das dass dem der ein eine einem einen einer ich im nicht oder sich sie sind und vom wann warum
    welche wenn wer werden wie wir wird wo zu zum zur
    avec cette dans de du elle en et il je le les nous pas quand que quel quelle qui sont sur une vous
    como cual cuando donde el esta las los para pero por una
    в где для же за и из или к как какие когда ли мы на не но о он она от по с то у что это я""".split()  # noqa: SIM905
)
# The stemmer cannot know that these are forms of one word.
_IRREGULAR = {
    form: forms.split()[0]
    for forms in """become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drink drank, drive drove driven,
    eat ate eaten, fall fell fallen, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten,
    freeze froze frozen, get got gotten, give gave given, go went gone goes, grow grew grown, hear heard,
    hide hid hidden, hold held, keep kept, know knew known, lead led, lose lost, make made, mean meant, meet met,
    pay paid, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent, shoot shot, sing sang sung,
    sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam,
    take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood, wake woke,
    wear wore worn, win won, man men, woman women, write wrote written""".split(",")  # noqa: SIM905
    for form in forms.split()[1:]
}

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: no spaces between words, or particles joined to them.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_LETTER = rf"(?:[^\W_{_UNSPACED}\u0900-\u0dff]|[\u0900-\u0963\u0966-\u0dff])"  # Indic vowel signs are not \w
_SYMBOL = "[\u2600-\u27bf\U0001f300-\U0001faff]"
_CHUNK = re.compile(rf"([{_UNSPACED}]+)|({_LETTER}+(?:[-_./:@\\]{{1,2}}{_LETTER}+)*(?:\+\+|#)?|{_SYMBOL})")
_SPACED_WORD = re.compile(rf"{_LETTER}+")
_JOINER = re.compile(r"[-_./:@\\]+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u00ad\u200b-\u200d\ufeff]")
_PLAIN_FORMS = str.maketrans("øØłŁđĐı‐‑−", "oOlLdDi---")
_CODE = re.compile(r"(?=.*\d{3})(?=.*[A-Za-z]).{4,}|\d{6,}|[A-Z][A-Z\d]+(?:_[A-Z\d_]+|-\d+)")
_QUANTITY = re.compile(r"[\d.]+-?[A-Za-z]+|[\d-]+T[\d:.]+Z?")
_stemmers = threading.local()  # a stemmer must not be shared between threads


def find_terms(text: str) -> list[str]:
    """The terms of `text` in order, with repeats. Stop words count only where there is nothing else."""
    terms: list[str] = []
    for unspaced, chunk in _CHUNK.findall(_without_accents(text)):
        terms += _pairs(unspaced) if unspaced else _chunk_terms(chunk[:MAX_TERM_LENGTH])
    return terms or text.casefold().split()


def find_codes(text: str) -> list[str]:
    """The tickets, error codes and hashes in `text`: things that a near miss does not answer."""
    chunks = (chunk[:MAX_TERM_LENGTH] for _, chunk in _CHUNK.findall(text))
    return [chunk for chunk in chunks if _CODE.fullmatch(chunk) and not _QUANTITY.fullmatch(chunk)]


def is_spaced_word(text: str) -> bool:
    """Whether it is only letters and digits, of a script that puts spaces between words."""
    return bool(_SPACED_WORD.fullmatch(text))


def is_filler(word: str) -> bool:
    return word.casefold() in STOP_WORDS or not any(letter.isalnum() for letter in word)


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return normalize("NFC", _ACCENT.sub("", normalize("NFKD", text))).translate(_PLAIN_FORMS)


def _pairs(run: str) -> list[str]:
    """Overlapping pairs of characters, and each Han character, which can be a word alone."""
    pairs = [run[start : start + 2] for start in range(max(1, len(run) - 1))]
    return pairs + [letter for letter in run if "\u3400" <= letter <= "\u9fff" and len(run) > 1]


def _chunk_terms(chunk: str) -> list[str]:
    """A word gives its stem. An identifier such as `PAY-4021` or `maxPoolSize` gives itself and its parts."""
    parts = [part.casefold() for piece in _JOINER.split(chunk) for part in _HUMP.split(piece)]
    stems = [_stem(part) for part in parts if part not in STOP_WORDS]
    if len(parts) == 1:
        return stems
    # Joined without its marks, PAY-4021 also matches pay_4021 and PAY4021. Numbers keep theirs: 1.22 is not 12.2.
    whole = "".join(parts) if chunk[0].isalpha() and "." not in chunk else chunk.casefold()
    return [_stem(whole), *stems]


def _stem(word: str) -> str:
    if not word.isalpha():
        return word
    if not hasattr(_stemmers, "english"):
        _stemmers.english, _stemmers.russian = Stemmer.Stemmer("english"), Stemmer.Stemmer("russian")
    stemmer = _stemmers.russian if "а" <= word[0] <= "я" else _stemmers.english
    return str(stemmer.stemWord(_IRREGULAR.get(word, word)))
