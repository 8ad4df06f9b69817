import subprocess


def test_a_connected_repositorys_rules_reach_a_members_coding_session(admin, bo, tmp_path, monkeypatch):
    clone = tmp_path / "clone"
    subprocess.run(["git", "init", "-q", clone], check=True)
    (clone / ".cursor/rules").mkdir(parents=True)
    (clone / ".cursor/rules/react.mdc").write_text("---\nglobs: *.tsx\n---\nUse hooks.\n")
    (clone / "CLAUDE.md").write_bytes("# Git\r\nNever push to main.\r\n".encode("utf-16"))
    monkeypatch.chdir(clone)
    # Bo's project is older than the remote.
    bo.run("project", "register")
    assert "no git remote" in admin.refusal("repo", "connect")
    subprocess.run(["git", "remote", "add", "origin", "git@git.example:acme/shop.git"], check=True)

    assert "2 added" in admin.run("repo", "connect", "--notes", "CLAUDE.md", "--notes", ".cursor/rules")
    assert "read the team's notes for git.example/acme/shop" in bo.run("setup", "claude-code", "--yes")

    event = f'{{"session_id": "s1", "cwd": "{clone}"}}'
    told = bo.run("hook", "SessionStart", typed=event)
    assert "Never push to main." in told and "Use hooks." in told


def test_a_member_proposes_and_an_admin_approves(admin, bo):
    assert "approve" in bo.refusal("notes", "add", "Style", "Be brief.")
    proposal = bo.ask("notes", "propose", "Style", "Be", "brief.")["id"]
    assert "Be brief." in admin.run("inbox") and bo.run("notes") == "No notes.\n"

    admin.run("notes", "approve", proposal)

    assert "Be brief." in bo.run("notes") and "Be brief." in bo.run("brief")
