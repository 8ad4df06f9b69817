import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, member, monkeypatch):
    for variable, value in member.environment.items():
        monkeypatch.setenv(variable, value)
    return runpy.run_path(str(EXAMPLES / name), run_name="__main__")


def test_the_coordinator_lends_one_fact_to_each_sub_agent_and_owns_their_findings(ana, monkeypatch, capsys):
    jobs = run("coordinator.py", ana, monkeypatch)["JOBS"]
    assert capsys.readouterr().out.count("I could read 1 of 3 facts.") == 3
    assert ana.texts(borrowed=False) == {*jobs.values(), *(f"Checked for the launch plan: {f}" for f in jobs.values())}
    assert [task["status"] for task in ana.api.tasks()] == ["closed"] * 3
    assert list(ana.api.agents()) == []


def test_the_chatbot_keeps_its_users_apart_and_erases_them(ana, monkeypatch, capsys):
    run("chatbot.py", ana.holding(ana.ask("tokens", "create", "chatbot", "--service")["token"]), monkeypatch)
    replies = [line.removeprefix("   bot: ") for line in capsys.readouterr().out.splitlines()[1::2]]
    assert replies[2:] == [
        "You told me: I am allergic to peanuts.",
        "You told me: I am allergic to shellfish.",
        '["I am allergic to peanuts."]',
        "Memories erased: 1.",
        "You have not told me.",
        "Memories erased: 1.",
    ]
    assert ana.texts() == set()
