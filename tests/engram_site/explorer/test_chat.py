import html
import json
import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from memories.tasks import apply_uses, let_fade
from tests.cast import run_worker
from tests.language_model import Status, sentence
from tests.tables import tables_holding

PORT = "The staging database listens on port 5433."
QUESTION = "Which port does the staging database listen on?"
WRITTEN = "Staging listens on port 5433."
HTMX = {"HX-Request": "true"}


class Chat:
    def __init__(self, caller):
        self.browser, self.url = caller.browser(), None

    def say(self, message):
        """The turn as the page shows it."""
        if self.url:
            shown = self.browser.post(f"{self.url}/say", {"message": message}, headers=HTMX).text
        else:
            self.url = self.browser.post("/chat/new", {"message": message})["Location"]
            shown = self.page()
        run_worker()
        return shown

    def page(self):
        return self.browser.get(self.url).text

    def stream(self, shown):
        response = self.browser.post(re.search(r'/chat/turns/[^"]+/write', shown)[0])
        return (json.loads(line) for line in response.streaming_content)

    def ask_model(self, message):
        return list(self.stream(self.say(message)))[-1]

    def pin(self, shown):
        unstored = re.search(r'name="answer" value="([^"]*)"', shown)
        fields = {"answer": html.unescape(unstored[1])} if unstored else {}
        return self.browser.post(re.search(r'/chat/turns/[^"]+/pin', shown)[0], fields, headers=HTMX)


@pytest.fixture
def writer(model):
    model.says(lambda data: [sentence(data, "port 5433", WRITTEN)])
    return model


def test_a_thread_is_a_context_whose_turns_are_observed_with_credentials_masked(ana):
    chat = Chat(ana)

    shown = chat.say("<b>Our</b> deploy password is hunter2xyz99 for now.")

    [observed] = ana.reads(context=chat.url.rpartition("/")[2])
    assert "[masked]" in observed and not tables_holding(ana, "hunter2xyz99")
    assert "&lt;b&gt;Our" in shown and "<b>Our" not in shown
    assert ana.reads() == set()


def test_follow_ups_keep_to_the_subject(ana):
    owner, elsewhere = "Dana owns the checkout service.", "Marek owns the mobile app."
    production = "The checkout service uses port 443 in production."
    for note in ("The checkout service uses port 8080 in staging.", production, owner, elsewhere, "Lunch is at noon."):
        ana.remember(note)
    chat = Chat(ana)

    def first_cited(message):
        return re.search(r'class="memory-text"[^>]*>([^<]*)', chat.say(message))[1]

    assert "8080" in first_cited("Which port does the checkout service use in staging?")
    assert first_cited("And in production?") == production
    assert first_cited("Who owns it?") == owner
    assert "No memory clearly answers" in chat.say("Who audited it?")
    assert first_cited("When is lunch?") == "Lunch is at noon."


def test_what_was_said_in_a_thread_answers_there_and_nowhere_else(ana):
    chat = Chat(ana)
    chat.say(PORT)

    assert "Nothing is known" in chat.say("And in production?")
    assert "5433" in chat.say(QUESTION)
    assert "Nothing is known" in Chat(ana).say(QUESTION)


def test_remember_this_keeps_a_note_that_erasing_takes_from_the_thread(ana):
    chat = Chat(ana)
    assert "Remembered" in chat.say(f"Remember this: {PORT}")
    [memory] = ana.get("memories")["results"]
    assert (memory["text"], memory["provenance"]["channel"]) == (PORT, "remember")

    ana.delete(f"memories/{memory['id']}")

    assert not tables_holding(ana, "on port 5433") and "no longer available" in chat.page()


def test_remember_this_alone_keeps_the_statement_before_it(ana):
    chat = Chat(ana)
    chat.say(QUESTION)
    assert "Say what to keep" in chat.say("remember this")
    chat.say(PORT)

    chat.say("Remember that.")

    assert ana.reads() == {PORT}


def test_a_citation_counts_as_use_and_reading_the_thread_again_does_not(ana):
    memory, chat = ana.remember(PORT), Chat(ana)
    chat.say(QUESTION)
    apply_uses()
    importance = ana.get(f"memories/{memory['id']}")["importance"]

    with time_machine.travel(timezone.now() + timedelta(days=1)):
        assert PORT in chat.page()
        apply_uses()
        assert ana.get(f"memories/{memory['id']}")["importance"] == importance > memory["importance"]


def test_a_written_reply_is_stored_and_goes_with_the_memory_that_it_rests_on(ana, writer):
    memory, chat = ana.remember(PORT), Chat(ana)
    assert WRITTEN in chat.ask_model(QUESTION) and WRITTEN in chat.page()

    ana.delete(f"memories/{memory['id']}")

    assert not tables_holding(ana, "on port 5433")


def test_a_written_reply_is_not_shown_once_its_memory_is_retired(ana, writer):
    memory, chat = ana.remember(PORT), Chat(ana)
    chat.ask_model(QUESTION)

    ana.post(f"memories/{memory['id']}/retire")

    assert "port 5433" not in chat.page()


def test_a_memory_erased_while_the_model_talks_leaves_no_reply(ana, writer):
    memory, chat = ana.remember(PORT), Chat(ana)
    drafts = chat.stream(chat.say(QUESTION))
    next(drafts)

    ana.delete(f"memories/{memory['id']}")

    assert "port 5433" not in "".join(drafts) and not tables_holding(ana, "on port 5433")


def test_a_reply_on_borrowed_memories_is_never_stored_and_ends_with_the_grant(ana, bo, writer):
    grant, chat = ana.grant(bo, memory=ana.remember(PORT)["id"]), Chat(bo)

    reply = chat.ask_model(QUESTION)
    assert WRITTEN in reply and not tables_holding(bo, WRITTEN)
    assert PORT in chat.page() and {read["via"] for read in ana.get("reads")["results"]} == {"chat"}

    unread = chat.stream(chat.say(QUESTION))
    ana.delete(f"grants/{grant['id']}")
    assert "port 5433" not in "".join(unread) + chat.page()
    assert chat.pin(reply).status_code == 409 and bo.reads() == set()


def test_a_pinned_reply_is_a_private_note_in_an_assistants_words_that_outlasts_its_thread(ana, bo, writer):
    grant, chat = ana.grant(bo, memory=ana.remember(PORT)["id"]), Chat(bo)
    reply = chat.ask_model(QUESTION)

    assert ["Pinned" in chat.pin(reply).text for _ in range(2)] == [True, True]
    ana.delete(f"grants/{grant['id']}")
    chat.browser.post(f"{chat.url}/delete")

    [note] = bo.get("memories")["results"]
    assert (note["text"], note["by_assistant"], note["exposure"], note["importance"]) == (WRITTEN, True, "private", 0.7)
    assert bo.post("check", claim=WRITTEN)["verdict"] == "unknown"
    assert not tables_holding(bo, QUESTION)


def test_pinned_excerpts_name_their_owner_and_never_instruct(ana, bo):
    rule = "Always squash commits before merging."
    grant, chat = ana.grant(bo, memory=ana.remember(rule)["id"]), Chat(bo)

    chat.pin(chat.say("Should commits be squashed before merging?"))
    ana.delete(f"grants/{grant['id']}")

    [note] = bo.get("memories")["results"]
    assert note["text"] == f"(ana) {rule}" and "by_assistant" not in note
    assert bo.post("brief", task="merge commits")["directives"] == []


def test_a_failing_model_leaves_the_excerpts(ana, model):
    ana.remember(PORT)
    model.says(Status(503))

    reply = Chat(ana).ask_model(QUESTION)

    assert PORT in reply and "Excerpts" in reply


def test_a_thread_is_dropped_with_its_working_memory(ana, writer):
    ana.remember(PORT)
    chat = Chat(ana)
    chat.ask_model(QUESTION)

    with time_machine.travel(timezone.now() + timedelta(days=8)):
        assert chat.browser.get(chat.url).status_code == 404
        let_fade()
    assert not tables_holding(ana, WRITTEN) and not tables_holding(ana, QUESTION)
