import errno

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import run_worker


def no_room(*arguments, **options):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_source_outlasts_a_full_disk_however_often_it_is_tried(ana, monkeypatch):
    source = ana.post(
        "conversations", context="chat", messages=[{"speaker": "Bo", "text": "The ferry leaves at noon."}]
    )
    with monkeypatch.context() as full:
        full.setattr("memories.queue.derive", no_room)
        for _ in range(settings.ENGRAM_DERIVATION_ATTEMPTS + 1):
            run_worker()
        assert "disk is full" in ana.get(f"sources/{source['id']}")["error"]

    run_worker()

    assert ana.reads() == {"The ferry leaves at noon."}


def test_an_upload_to_a_full_disk_is_refused_in_words_and_leaves_nothing(ana, monkeypatch):
    monkeypatch.setattr("memories.files.DurableStorage._save", no_room)
    file, headers = SimpleUploadedFile("a.md", b"Words."), {"Authorization": f"Bearer {ana.token}"}

    response = ana.client.post("/api/v1/artifacts", {"file": file}, headers=headers)

    assert (response.status_code, response.json()["code"]) == (503, "disk_full")
    assert ana.get("artifacts")["results"] == []
