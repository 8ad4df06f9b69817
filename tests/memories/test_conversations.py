from accounts.secrets import organization_of
from memories.derivation import PASSAGES_PER_STEP
from memories.tasks import derive_source
from tests.cast import run_worker


def say(*texts, **fields):
    return [{"speaker": "Mia", "text": text, **fields} for text in texts]


def texts(caller):
    run_worker()
    return [memory["text"] for memory in reversed(caller.get("memories", limit=200)["results"])]


def test_each_message_becomes_a_memory_with_speaker_time_and_ref(ana):
    messages = [
        {"id": "m1", "speaker": "Mia", "text": "I adopted a greyhound.", "at": "2023-05-24T10:00:00Z"},
        {"id": 2, "speaker": "Raj", "text": "Congratulations!"},
    ]
    source = ana.post("conversations", context="chat", messages=messages, expect=202)
    assert (source["status"], source["error"], ana.reads()) == ("pending", None, set())

    run_worker()

    hit = ana.post("recall", query="Who adopted a dog?")["results"][0]
    assert (hit["text"], hit["speaker"], hit["occurred_at"]) == (
        "I adopted a greyhound.",
        "Mia",
        "2023-05-24T10:00:00Z",
    )
    assert (hit["context"], hit["exposure"], hit["importance"]) == ("chat", "context", 0.5)
    assert {"source": source["id"], "channel": "conversation", "refs": ["m1"]}.items() <= hit["provenance"].items()
    assert ana.get(f"sources/{source['id']}")["status"] == "ready"
    assert [message["id"] for message in ana.get(f"sources/{source['id']}/verbatim")["messages"]] == ["m1", "2"]


def test_a_relative_date_is_resolved_against_the_message(ana):
    ana.post("conversations", context="c", messages=say("I ran a marathon yesterday.", at="2023-05-24T10:00:00Z"))
    run_worker()

    [memory] = ana.get("memories")["results"]
    assert (memory["occurred_at"][:10], memory["stated_at"][:10]) == ("2023-05-23", "2023-05-24")


def test_sending_again_adds_only_what_is_new(ana):
    first = ana.post("conversations", context="c", messages=say("One.", "Two."))
    assert ana.post("conversations", context="c", messages=say("One.", "Two."))["id"] == first["id"]
    ana.post("conversations", context="c", messages=say("Two.", "Three."))

    assert texts(ana) == ["One.", "Two.", "Three."]


def test_words_that_are_said_again_are_kept_again(ana):
    ana.post("conversations", context="c", messages=say("Ready?", "Yes."))
    ana.post("conversations", context="c", messages=say("Sure?", "Yes."))
    ana.post("conversations", context="c", messages=say("Ready?", "Yes.", "Sure?", "Yes.", "Yes."))

    assert texts(ana) == ["Ready?", "Yes.", "Sure?", "Yes.", "Yes."]


def test_a_reused_id_with_other_words_loses_nothing(ana):
    ana.post("conversations", context="c", messages=say("First.", id="1"))
    ana.post("conversations", context="c", messages=say("Second.", id="1"))

    assert texts(ana) == ["First.", "Second."]


def test_two_users_with_the_same_names_and_ids_do_not_touch(ana, bo):
    bo.post("projects", name="shop")
    for caller in (ana, bo):
        caller.post("conversations", project="shop", context="s1", messages=say("Same.", id="1"))
    run_worker()
    ana.delete("projects/shop")

    assert (texts(ana), texts(bo)) == ([], ["Same."])


def test_a_long_transcript_is_derived_in_steps_and_whole(ana):
    count = PASSAGES_PER_STEP + 3
    source = ana.post("conversations", context="c", messages=say(*(f"Line {n}" for n in range(count)), "  "))

    assert texts(ana) == [f"Line {n}" for n in range(count)]
    assert ana.get(f"sources/{source['id']}")["passages_derived"] == count + 1


def test_a_conversation_needs_a_context_from_the_body_or_the_session(ana):
    assert "context" in ana.post("conversations", messages=say("Hi."), expect=400)["errors"]
    assert ana.in_session(context="c").post("conversations", messages=say("Hi."))["context"] == "c"


def test_a_step_is_bounded_by_characters_too(ana, monkeypatch):
    monkeypatch.setattr("memories.passages._CHARACTERS_PER_STEP", 10)
    source = ana.post("conversations", context="c", messages=say("One.", "Two.", "Longer than a step.", "Four."))

    derive_source(organization_of(ana.token), source["id"])

    assert ana.get(f"sources/{source['id']}")["passages_derived"] == 2
    assert len(texts(ana)) == 4
