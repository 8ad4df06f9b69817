import os
import pty
import subprocess
from functools import partial

import pytest

from engram_site.cli import registration
from tests.engram_site.core.installation import ENGRAM
from tests.team import git


def kept_in(member, *options):
    return member.ask("remember", "Pears ripen in September.", *options)["memories"][0]["project"]


def test_a_write_from_an_unregistered_repository_is_refused_and_a_read_is_not(ana, repository):
    for write in (["remember", "Pears."], ["context", "create", "x"], ["task", "create", "x"]):
        assert "engram project register" in ana.refusal(*write)
    assert "engram project register" in ana.refusal("remember", "Pears.", "-p", ".")
    assert ana.texts() == set()
    assert (kept_in(ana, "-p", "home"), kept_in(ana, "-p", "shop")) == (None, "shop")
    assert len(ana.ask("recall", "When do pears ripen?")["results"]) >= 1


def test_any_path_in_a_registered_repository_or_its_worktrees_is_its_project(ana, repository, tmp_path, monkeypatch):
    git("remote", "add", "origin", "https://ana:secret@git.example.com/fruit/orchard.git")
    git("worktree", "add", tmp_path / "desk" / "branch")
    (repository / "src").mkdir()
    (tmp_path / "link").symlink_to(repository / "src")
    ana.run("project", "register", "shop", "--folder", tmp_path / "desk")
    monkeypatch.chdir(tmp_path / "desk" / "branch")
    project = ana.ask("project", "register")
    assert (project["folders"], project["remote"]) == ([str(repository)], "git.example.com/fruit/orchard")
    assert ana.ask("project", "register") == project
    for folder in (repository, repository / "src", tmp_path / "link", tmp_path / "desk" / "branch"):
        monkeypatch.chdir(folder)
        assert kept_in(ana) == "orchard"
    monkeypatch.chdir(tmp_path)
    assert (kept_in(ana), kept_in(ana, "-p", "./orchard/src"), kept_in(ana, "-p", "./desk")) == (
        None,
        "orchard",
        "shop",
    )


def test_forgetting_a_folder_keeps_the_memories(ana, repository):
    ana.run("project", "register")
    kept_in(ana)
    ana.run("project", "forget")
    assert "engram project register" in ana.refusal("remember", "Apples.")
    assert ana.texts(project="orchard") == {"Pears ripen in September."}
    assert "engram project register NAME" in ana.refusal("project", "register")
    assert ana.ask("project", "register", "Orchard")["folders"] == [str(repository)]


@pytest.mark.parametrize(("terminal", "answer", "made"), [(True, True, 1), (True, False, 0), (False, True, 0)])
def test_a_repository_gets_a_project_only_if_its_user_agrees(ana, repository, monkeypatch, terminal, answer, made):
    monkeypatch.setattr(registration, "can_ask", lambda: terminal)
    monkeypatch.setattr("click.confirm", lambda *question, default: answer)
    registration.offer_project(ana.api)
    assert [project["name"] for project in ana.api.projects()].count("orchard") == made


def test_yes_does_not_join_a_repository_to_a_project_that_only_shares_its_name(ana, repository):
    ana.api.create_project("orchard")
    registration.offer_project(ana.api, yes=True)
    assert ana.api.project("orchard")["folders"] == []


def test_serve_asks_on_a_terminal_and_does_not_wait_without_one(core, repository):
    serve = partial(subprocess.run, [ENGRAM, "serve"], env=core.environment, check=True, timeout=120)
    assert b"engram project register" in serve(input=b"y\n", capture_output=True).stdout
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    serve(stdin=terminal, stdout=terminal, stderr=terminal)
    assert b"Create the project 'orchard'" in os.read(keyboard, 4096)
    assert core.call("GET", "projects/orchard")["folders"] == [str(repository)]
    for descriptor in (keyboard, terminal):
        os.close(descriptor)
