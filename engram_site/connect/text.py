"""Users' text, made harmless for a terminal or a prompt."""

# Control characters, and those that break a line or reorder it.
_ACTIVE = [*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_VISIBLE = {code: ascii(chr(code))[1:-1] for code in _ACTIVE}
_VISIBLE_IN_BLOCK = {code: shown for code, shown in _VISIBLE.items() if chr(code) not in "\n\t"}


def one_line(value: object) -> str:
    return _encodable(str(value).translate(_VISIBLE))


def block(text: str, margin: str = "") -> str:
    """Every line starts with the margin, so that no line of the text can pose as one of ours."""
    lines = _encodable(text.replace("\r\n", "\n").translate(_VISIBLE_IN_BLOCK)).strip("\n").split("\n")
    return "\n".join(margin + line for line in lines)


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
