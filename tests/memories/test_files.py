import base64
from io import BytesIO
from pathlib import Path

import pytest
from django.conf import settings as site
from django.db import transaction

from memories.cids import cid_of
from memories.files import keep_file
from memories.tasks import sweep_files
from tests.documents import upload

VECTORS = Path(__file__).parents[3] / "shared/samples/vectors/ipld-fixtures.car"


@pytest.fixture(autouse=True)
def empty_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


def on_disk():
    return sorted(path.read_bytes() for path in site.MEDIA_ROOT.rglob("*") if path.is_file())


def test_the_cid_of_nothing_is_the_well_known_one():
    assert cid_of(BytesIO()) == "bafkreihdwdcefgh4dqkjv67uzcmw7ojee6xedzdetojuzjevtenxquvyku"


def sections_of(car):
    while car.tell() < len(car.getbuffer()):
        length = shift = 0
        while (byte := car.read(1)[0]) & 0x80:
            length, shift = length | (byte & 0x7F) << shift, shift + 7
        yield car.read(length | byte << shift)


@pytest.mark.skipif(not VECTORS.exists(), reason="The IPLD fixtures are not beside this checkout.")
def test_cids_agree_with_the_ipld_fixtures_but_for_the_codec():
    _, *blocks = sections_of(BytesIO(VECTORS.read_bytes()))
    assert len(blocks) > 100
    for block in blocks:
        start = block.index(b"\x12\x20")
        cid = base64.b32decode(cid_of(BytesIO(block[start + 34 :]))[1:].upper() + "======")
        assert cid == b"\x01\x55" + block[start : start + 34]


@pytest.mark.parametrize("kind", ["artifacts", "sources", "contexts", "projects"])
def test_erasing_removes_the_bytes_once_it_commits(ana, bo, kind, django_capture_on_commit_callbacks):
    context = ana.post("contexts", name="review", project="shop")["id"]
    id = upload(ana, "Same words", context=context)["id"]
    upload(ana, "Later words", id=id)
    upload(bo, "Same words")
    target = {"contexts": context, "projects": ana.get("projects")["results"][0]["id"]}.get(kind, id)
    with django_capture_on_commit_callbacks(execute=True):
        ana.delete(f"{kind}/{target}")
        assert len(on_disk()) == 3
    assert on_disk() == [b"Same words"]


def test_the_sweep_removes_what_a_crash_or_a_rollback_left(ana):
    upload(ana, "Kept")
    ana.delete(f"artifacts/{upload(ana, 'Erased just before a crash')['id']}")
    with ana.actor() as actor, transaction.atomic():
        keep_file(actor.user_id, BytesIO(b"Rolled back"))
        transaction.set_rollback(True)
    assert len(on_disk()) == 3
    sweep_files()
    assert on_disk() == [b"Kept"]
