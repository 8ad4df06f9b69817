def test_an_admin_funds_and_caps_a_wallet_and_its_user_reads_the_statement(ana, admin):
    admin.run("wallet", "fund", "ana", "10.10")
    assert admin.ask("wallet", "fund", "ana", "-0.1")["balance"] == "10"
    assert [admin.ask("wallet", "cap", "ana", cap)["available"] for cap in ("2", "None")] == ["2", "10"]
    assert "-0.1" in ana.run("wallet", "statement") and "ana" in ana.run("wallet") + ana.run("wallet", "show")
    assert "gb day" in ana.run("wallet", "prices")
