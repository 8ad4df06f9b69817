import re
import shlex

from actions import demo
from tests.team import Member


def test_the_printed_tour_does_what_it_says_and_loading_again_restores_it(core):
    tour = core.run("demo")
    assert "invented" in tour and tour.count("/sign-in/") == 3
    cast = {name: Member(core.home.url, token) for name, token in re.findall(r"(\w+)\(\) .*TOKEN=(\S+)", tour)}
    commands = [shlex.split(line) for line in re.findall(r"^  (\w+ [a-z].*)$", tour, re.M) if "://" not in line]
    recalled, preview, lent, pinned, reads, _ = (cast[name].run(*arguments) for name, *arguments in commands)

    assert demo.PROJECT_NOTES[0] in recalled and demo.PROJECT_NOTES[0] in pinned
    assert demo.SCRATCH_NOTES[0] in preview.partition("held back")[2]
    assert demo.SHARED_ALONE in lent and demo.HANDED_OFF in lent
    assert all(reader in reads for reader in ("bo", "cy", "scout"))
    assert "Nothing that you can read" in cast["bo"].run(*commands[0][1:])
    assert cast["scout"].texts() == set()

    for source in cast["ana"].api.sources(status="pending"):
        cast["ana"].api.wait_for(source["id"])
    before = [len(list(cast[name].api.memories())) for name in ("ana", "cy")]
    assert core.ask("demo")["organization"] == demo.ORGANIZATION
    assert [len(list(cast[name].api.memories())) for name in ("ana", "cy")] == before
    assert cast["bo"].texts(borrowed=True) == {*demo.PROJECT_NOTES, *(text for _, text in demo.STAND_UP)}
