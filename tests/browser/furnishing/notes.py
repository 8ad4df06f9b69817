NOT_PAGES = {"factory-export"}


def furnish(team):
    write_team_notes(team)
    return ["/notes?scope=Platform", *set_up_a_factory(team)]


def write_team_notes(team):
    note = team.admin("POST", "notes", title="Commits", body="Keep a subject under 60 characters.")
    team.admin("POST", "scopes", kind="workspace", name="Platform")
    team.admin("POST", "notes", scope="Platform", title="Commits", body="Name the service in the subject.")
    team.admin("POST", "packs", name="House style", notes=[note["id"]])
    team.scout("POST", "proposals", title="Commits", body="Keep a subject under 50 characters.")


def set_up_a_factory(team):
    """Returns the page of a factory that has a note and a proposal from the agent, and that of its workspace."""
    ana, scout = team.admin, team.scout
    workspace = ana("POST", "scopes", kind="workspace", name="Storefront")["id"]
    factory = ana("POST", "scopes", kind="factory", name="Checkout", parent=workspace)["id"]
    workflow = ana("POST", "scopes", kind="workflow", name="Release", parent=factory)["id"]
    ana("POST", "scopes", kind="worker", name="scout", parent=factory)
    ana("POST", "notes", scope=factory, title="Money", body="Keep amounts as whole cents.")
    scout("POST", "runs", context="release", workflow=workflow)
    scout("POST", "proposals", context="release", title="Smoke test", body="Place one test order after each release.")
    return [f"/notes?scope={scope}" for scope in (factory, workspace)]
