import socket

import pytest

from engram_site.connect.credentials import login_file

NO_SETTINGS = {"ENGRAM_URL": None, "ENGRAM_TOKEN": None}


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_a_token_is_made_as_asked_and_revoked(ana):
    made = ana.ask("tokens", "create", "ci", "--can", "recall,write", "-p", "shop", "--expires", "7d")
    me = ana.holding(made["token"]).ask("whoami")
    assert (me["abilities"], me["bound_project"], me["token_label"]) == (["recall", "write"], "shop", "ci")
    assert made["id"] in ana.run("tokens") and made["token"] not in ana.run("tokens")
    ana.run("tokens", "revoke", made["id"])
    assert "Check ENGRAM_TOKEN" in ana.refusal("whoami", ENGRAM_TOKEN=made["token"])


def test_an_admin_invites_and_disables(admin, ana, bo):
    assert "/join/" in admin.run("invitations", "create", "cy")
    admin.run("invitations", "withdraw", admin.ask("invitations")["results"][0]["id"])
    assert admin.ask("invitations")["results"] == []
    assert "--approve" in ana.refusal("invitations", "create", "cy")
    ana.api.grant("bo", project="shop")
    admin.run("members", "disable", "ana")
    assert "disabled" in bo.run("members") and "Ended 1 grant." in admin.run("members", "end-shares", "ana")
    admin.run("members", "enable", "ana")
    assert admin.ask("members", "admin", "ana")["admin"] and "ana" in ana.run("whoami")


def test_a_project_passes_to_a_successor_who_accepts(ana, bo):
    ana.api.remember("We deploy on Tuesdays.", project="shop")
    offer = ana.ask("project", "offer", "ana/shop", "bo")
    assert offer["id"] in bo.run("project", "offers")
    assert "store is yours, with 1 memory" in bo.run("project", "accept", offer["id"], "--name", "store")
    assert bo.ask("project", "set", "store", "--default-exposure", "project")["default_exposure"] == "project"
    assert "--yes" in bo.refusal("project", "delete", "store")
    assert "Erased 1 memory" in bo.run("project", "delete", "store", "--yes")


def test_login_saves_only_a_token_that_works_and_only_for_its_server(ana, closed_port):
    assert "refused the token" in ana.refusal("login", ana.url, typed="wrong\n", **NO_SETTINGS)
    assert not login_file().exists()
    ana.run("login", ana.url.removeprefix("http://") + "/", typed=f"{ana.token}\r\n", **NO_SETTINGS)
    assert ana.ask("whoami", **NO_SETTINGS)["name"] == "ana"
    assert login_file().stat().st_mode & 0o077 == 0
    assert "No token for" in ana.refusal("whoami", ENGRAM_URL=f"http://127.0.0.1:{closed_port}", ENGRAM_TOKEN=None)
    ana.run("logout")
    assert "engram serve" in ana.refusal("whoami", **NO_SETTINGS)


def test_the_owners_token_is_sent_to_the_local_core_alone(core, ana, closed_port):
    local = {**NO_SETTINGS, "ENGRAM_HOME": str(core.home.path)}
    assert ana.ask("whoami", **local)["organization"] == "default"
    assert "No token for" in ana.refusal("whoami", **{**local, "ENGRAM_URL": f"http://127.0.0.1:{closed_port}"})


def test_a_server_that_is_not_there_is_said_plainly(ana, closed_port):
    assert "No answer from Engram at" in ana.refusal("recall", "tea", ENGRAM_URL=f"http://127.0.0.1:{closed_port}")
    assert "should look like" in ana.refusal("recall", "tea", ENGRAM_URL="engram.example.com")
    assert "not from Engram's API" in ana.refusal("recall", "tea", ENGRAM_URL=f"{ana.url}/wrong")
