"""Finding what looks like a credential, with detect-secrets' patterns. Nothing is ever verified over the network."""

import re
from collections.abc import Iterator
from functools import cache

MASK = "[masked]"
# Some of the library's patterns backtrack, so they see long text in overlapping windows.
_WINDOW, _OVERLAP = 2000, 500
_REST_OF_SECRET = re.compile(r"[\w+/=-]*(?:\.[\w+/=-]+)*")
_KEY_BLOCK = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z ]{0,50}-----|\Z)", re.S
)
_NAMED = r"(?:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|(?:api|access|private|secret)[ _-]?key)"
# The library reads source code. These add how secrets come up in chat, and kinds that it does not know.
_IN_CHAT = [
    re.compile(rf"""(?i){_NAMED}["'`]?\s{{0,3}}(?:=|:=)\s{{0,3}}["'`]?([^\s"'`$<{{(]{{4,}})"""),
    re.compile(
        rf"""(?i){_NAMED}["'`]?(?: (?:for|of|to)(?: [\w.-]{{1,30}}){{1,3}})?"""
        r"""(?:\s?:| is(?: now)?:?| was| to)?\s{1,3}["'`]?"""
        r"""(?=[^\s"'`]{0,100}(?:[a-z][\d!@#%^&*]+[a-z\d]|[a-z]{3}\d|\d{6}))([^\s"'`$</~][^\s"'`]{4,}[^\s"'`.,;)])"""
    ),
    re.compile(r"(?i)\b(?:bearer|basic)\s+((?=[\w.+/=-]{0,100}[\d=])[\w.+/=-]{16,})"),
    re.compile(r"\b((?:egm_\d+_|sk-|[sr]k_test_|github_pat_|hf_|AIza)[\w-]{20,})"),
]


def holds_credential(text: str) -> bool:
    return next(_spans(text), None) is not None


def mask_credentials(text: str) -> str:
    parts, done = [], 0
    for start, end in sorted(_spans(text)):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _spans(text: str) -> Iterator[tuple[int, int]]:
    yield from (block.span() for block in _KEY_BLOCK.finditer(text))
    for offset in range(0, len(text), _WINDOW - _OVERLAP):
        window = text[offset : offset + _WINDOW]
        for pattern in _patterns():
            for match in pattern.finditer(window):
                start, end = match.span(_secret_group(match))
                rest = _REST_OF_SECRET.match(text, offset + end, offset + end + 4 * _WINDOW)
                yield offset + start, rest.end() if rest else offset + end


def _secret_group(match: re.Match[str]) -> int:
    """A pattern's last group is the secret, unless it only spells a prefix, as in (ghp|gho)_..."""
    last = match.lastindex or 0
    return last if last and match.start(last) > match.start() else 0


@cache
def _patterns() -> list[re.Pattern[str]]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.base import RegexBasedDetector

    # An address is no credential, and Artifactory's pattern takes any word like "APPLICATION" for a password.
    skipped = {"Public IP (ipv4)", "Artifactory Credentials"}
    kinds: dict[str, type] = get_mapping_from_secret_type_to_class()
    detectors = [kind() for name, kind in kinds.items() if name not in skipped]
    return [*(rule for d in detectors if isinstance(d, RegexBasedDetector) for rule in d.denylist), *_IN_CHAT]
