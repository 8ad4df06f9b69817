from collections import OrderedDict
from unittest.mock import patch

import pytest

from memories.index.writing import remove_from_index
from memories.models import Memory
from recall import entries
from tests.recall.plans import keep

NOTES = ["The kiln is in the shed.", "The wheel is in the cellar.", "The glaze is in the attic."]


@pytest.fixture(autouse=True)
def kept(monkeypatch):
    monkeypatch.setattr(entries, "_kept", OrderedDict())
    return entries._kept


def entry_reads(caller, query):
    with patch.object(entries, "_read", wraps=entries._read) as read:
        return caller.recall(query), [len(call.args[0]) for call in read.call_args_list]


def test_an_entry_is_read_once_until_its_memory_changes(ana):
    kiln, *_ = keep(ana, NOTES)
    first, reads = entry_reads(ana, "Where is the kiln?")
    assert (first[0], reads) == (NOTES[0], [3])
    assert entry_reads(ana, "Where is the kiln?") == (first, [])
    ana.patch(f"memories/{kiln['id']}", tags=["pottery"])
    assert entry_reads(ana, "Where is the kiln?") == (first, [1])


def test_an_entry_in_memory_is_no_use_to_a_reader_who_has_lost_it(ana, bo):
    kiln, *_ = keep(ana, NOTES)
    (grant,) = ana.post("grants", to="bo", memory=kiln["id"])["grants"]
    assert ana.recall("kiln")[:1] == bo.recall("kiln") == NOTES[:1]
    ana.delete(f"grants/{grant['id']}")
    assert bo.recall("kiln") == []


def test_a_store_larger_than_the_limit_is_searched_whole(ana, settings, kept):
    settings.ENGRAM_ENTRIES_IN_MEMORY = 2
    keep(ana, NOTES)
    assert [ana.recall(word)[0] for word in ("kiln", "wheel", "glaze")] == NOTES
    assert len(kept) == 2


@pytest.mark.parametrize("gone", [1, 3])
def test_a_memory_erased_while_it_is_searched_is_left_out(ana, gone):
    keep(ana, NOTES)
    with ana.tenant():
        remove_from_index(list(Memory.objects.filter(text__in=NOTES[:gone]).values_list("serial", flat=True)))
    assert NOTES[0] not in ana.recall("Where is the kiln?")
    assert ana.recall("glaze")[:1] == NOTES[gone:][-1:]
