"""Make lexicon.tsv.gz from WordNet 3.0 and SCOWL (Debian: wordnet-base, scowl).

python -m memories.language.english.build_lexicon /usr/share/wordnet /usr/share/dict/scowl
"""

import gzip
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from memories.language.english.lexicon import LEXICON_FILE

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
PART_OF_SENSE_KEY = dict(zip("12345", "nvara", strict=True))
# WordNet's files of animals, artifacts, natural objects, people and plants.
COUNTABLE_FILES = {"05", "06", "17", "18", "20"}
COMMON_LEVEL, KNOWN_LEVEL = 20, 50
SENSES_KEPT = 2


@dataclass
class Synset:
    file: str
    words: list[str]
    pointers: list[list[str]]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.synsets = {part + row[0]: _synset(row) for part in PARTS for row in self.rows(f"data.{PARTS[part]}")}
        self.senses: dict[str, dict[str, list[Synset]]] = defaultdict(dict)
        for part, name in PARTS.items():
            for row in self.rows(f"index.{name}"):
                senses = (self.synsets[part + offset] for offset in row[-int(row[2]) :])
                if lower_case := [sense for sense in senses if row[0] in sense.words]:
                    self.senses[row[0]][part] = lower_case
        self.uses: Counter[tuple[str, str]] = Counter()
        for key, _, count in self.rows("cntlist.rev"):
            word, _, code = key.partition("%")
            self.uses[word, PART_OF_SENSE_KEY[code[0]]] += int(count)

    def rows(self, name: str) -> Iterator[list[str]]:
        lines = (self.folder / name).read_text().splitlines()
        return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))

    def parts(self, word: str) -> str:
        senses = self.senses.get(word, {})
        return "".join(sorted(senses, key=lambda part: -self.uses[word, part] - len(senses[part])))

    def synonyms(self, word: str) -> set[str]:
        main = self.senses[word][self.parts(word)[0]][:SENSES_KEPT]
        return {other for sense in main for other in sense.words if other != word}

    def antonyms(self, word: str) -> set[str]:
        return {
            self.synsets[part + offset].words[int(ends[2:], 16) - 1]
            for senses in self.senses[word].values()
            for sense in senses
            for kind, offset, part, ends in sense.pointers
            if kind == "!" and sense.words[int(ends[:2], 16) - 1] == word
        }

    def is_countable(self, word: str) -> bool:
        nouns = self.senses.get(word, {}).get("n", [])
        # Of a word with many senses only the first counts; a rare word's order of senses is arbitrary.
        return any(sense.file in COUNTABLE_FILES for sense in nouns[: 1 if self.uses[word, "n"] else SENSES_KEPT])


def _synset(row: list[str]) -> Synset:
    end = 4 + 2 * int(row[3], 16)
    pointers = [row[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(row[end]), 4)]
    return Synset(row[1], [word.partition("(")[0] for word in row[4:end:2]], pointers)


def _scowl(folder: Path, kind: str, level: int) -> set[str]:
    files = (path for dialect in ("english", "american", "british") for path in folder.glob(f"{dialect}-{kind}.*"))
    words = (word for path in files if int(path.suffix[1:]) <= level for word in path.read_text().split())
    return {word.lower() for word in words if word.isalpha()}


def _rows(wordnet: WordNet, scowl: Path) -> Iterator[tuple[str, ...]]:
    known, common = _scowl(scowl, "words", KNOWN_LEVEL), _scowl(scowl, "words", COMMON_LEVEL)
    names = _scowl(scowl, "upper", KNOWN_LEVEL) | _scowl(scowl, "proper-names", KNOWN_LEVEL)
    irregular = {row[0]: row[1] for name in ("adj", "noun", "verb") for row in wordnet.rows(f"{name}.exc")}
    compounds = {word.replace("_", "-") for word in wordnet.senses if not word.isalnum()}
    compounds = {word for word in compounds if set(word.split("-")) <= common}
    for word in sorted(known | names | compounds):
        parts = wordnet.parts(word) if word in known else ""
        marks = {"w": word in known or word in compounds, "c": word in common, "p": word in names}
        flags = "".join(mark for mark, holds in (marks | {"t": wordnet.is_countable(word)}).items() if holds)
        is_related = bool(parts) and word in common
        synonyms = " ".join(sorted(wordnet.synonyms(word) & common)) if is_related else ""
        antonyms = " ".join(sorted(wordnet.antonyms(word) & known)) if parts else ""
        yield word, parts, flags, irregular.get(word, ""), synonyms, antonyms


if __name__ == "__main__":
    table = "\n".join("\t".join(row) for row in _rows(WordNet(Path(sys.argv[1])), Path(sys.argv[2])))
    LEXICON_FILE.write_bytes(gzip.compress(table.encode(), mtime=0))
