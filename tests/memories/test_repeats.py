from datetime import timedelta

import time_machine
from django.utils import timezone

from memories.tasks import let_fade

RULE = "Never push to main."


def test_a_dormant_note_that_is_told_again_wakes_and_stays_awake(ana):
    ana.remember(RULE)
    with time_machine.travel(timezone.now() + timedelta(days=120)):
        let_fade()
        assert ana.post("brief")["text"] == ""

        assert ana.remember(RULE)["status"] == "active"
        let_fade()
        assert RULE in ana.post("brief")["text"]
