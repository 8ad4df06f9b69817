import pytest

USERS = "/admin/accounts/user/"


def act(admin, action, *callers, page=USERS):
    chosen = [caller.get("whoami")["id"] for caller in callers]
    return admin.browser().post(page, {"action": action, "_selected_action": chosen}, follow=True).text


def test_it_signs_in_only_through_the_sign_in_page(admin, ana, client):
    assert client.get("/admin", follow=True).redirect_chain[-1][0] == "/sign-in?next=/admin/"
    assert ana.browser().get("/admin/", follow=True).status_code == 403


def test_it_lists_its_own_organization_and_no_memory(admin, ana, stranger):
    ana.remember("My salary review is in May.")
    browser = admin.browser()
    pages = [browser.get(url) for url in ("/admin/", "/admin/accounts/", USERS, "/admin/accounts/invitation/")]
    assert [page.status_code for page in pages] == [200] * 4
    whole = "".join(page.text for page in pages)
    assert ">ana<" in whole
    assert not any(word in whole for word in (">zed<", "salary", "<script>", " style="))


def test_a_change_goes_through_its_action(admin, ana):
    assert "done for 1" in act(admin, "disable_person", ana)
    assert ana.send("GET", "whoami").status_code in (401, 403)
    assert "person.disabled" in [event["verb"] for event in admin.get("audit")["results"]]


def test_a_refused_action_changes_nobody(admin, ana):
    assert "at least one active admin" in act(admin, "disable_person", ana, admin)
    assert ana.get("whoami")["status"] == "active"


def test_an_invitation_can_be_withdrawn(admin):
    chosen = {"action": "withdraw_invitation", "_selected_action": admin.post("invitations", name="cy")["id"]}
    admin.browser().post("/admin/accounts/invitation/", chosen)
    assert admin.get("invitations")["results"] == []


@pytest.mark.parametrize(
    "url",
    [
        "password_change/",
        "accounts/user/add/",
        "accounts/user/{id}/change/",
        "accounts/user/{id}/password/",
        "accounts/user/{id}/history/",
        "accounts/token/",
        "memories/memory/",
    ],
)
def test_there_is_no_form_for_passwords_tokens_or_memories(admin, ana, url):
    assert admin.browser().get(f"/admin/{url}".format(id=ana.get("whoami")["id"])).status_code == 404


def test_a_filter_cannot_spell_out_a_password_hash(admin):
    browser = admin.browser()
    assert browser.get(USERS, {"status__exact": "active"}).status_code == 200
    assert browser.get(USERS, {"password__startswith": "m"}).status_code == 400
