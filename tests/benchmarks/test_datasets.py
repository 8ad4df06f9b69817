import json
from datetime import UTC, datetime
from itertools import islice

import pytest

from benchmarks.datasets import LOCOMO_PATH, as_bursts, load_locomo, recall_at, whole_message_id
from benchmarks.filler import Filler


@pytest.fixture
def talk(tmp_path):
    conversation = {
        "session_10_date_time": "12:05 am on 2 June, 2023",
        "session_10": [{"speaker": "Bo", "dia_id": "D10:1", "text": "It sank.", "blip_caption": "a wet oar"}],
        "session_2_date_time": "1:30 pm on 9 May, 2023",
        "session_2": [{"speaker": "Ana", "dia_id": "D2:1", "text": "I built a boat! It is 3.5 m long. Want a ride?"}],
    }
    questions = [
        {"question": "What became of the boat?", "category": 1, "evidence": ["D2:1; D10:1", "D9:9"]},
        {"question": "Who painted it?", "category": 4, "evidence": ["D9:9"]},
        {"question": "What did Bo build?", "category": 5, "evidence": ["D2:1"]},
    ]
    path = tmp_path / "talk.json"
    path.write_text(json.dumps([{"sample_id": "boat", "conversation": conversation, "qa": questions}]))
    return load_locomo(path)[0]


def test_messages_come_in_session_order_with_captions_and_times(talk):
    assert [message.id for message in talk.messages] == ["D2:1", "D10:1"]
    assert talk.messages[1].text == "It sank. [image: a wet oar]"
    assert talk.messages[1].at == datetime(2023, 6, 2, 0, 5, tzinfo=UTC)


def test_only_answerable_questions_with_real_evidence_count(talk):
    assert [question.evidence for question in talk.questions] == [{"D2:1", "D10:1"}]


def test_recall_counts_each_piece_of_evidence_once_and_stops_at_k():
    assert recall_at(3, ["a", "a", "x", "b"], {"a", "b"}) == 0.5


def test_bursts_have_their_own_ids_and_times_and_lead_back_to_their_message(talk):
    bursts = as_bursts(talk.messages[:1])
    assert [burst.text for burst in bursts] == ["I built a boat!", "It is 3.5 m long.", "Want a ride?"]
    assert bursts[0].at < bursts[1].at < bursts[2].at
    assert len({burst.id for burst in bursts}) == 3
    assert {whole_message_id(burst.id) for burst in bursts} == {"D2:1"}


def test_filler_is_distinct_and_the_same_on_every_run(talk):
    first, second = ([message.text for message in islice(Filler([talk]).messages(1), 60)] for _ in range(2))
    assert first == second
    assert len(set(first)) == 60


@pytest.mark.skipif(not LOCOMO_PATH.exists(), reason="the LoCoMo data set is not beside the repository")
def test_locomo_has_the_questions_of_the_protocol():
    conversations = load_locomo()
    assert sum(len(conversation.questions) for conversation in conversations) == 1535
    assert [conversation.held_out for conversation in conversations] == [False] * 5 + [True] * 5
