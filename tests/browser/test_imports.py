from playwright.sync_api import expect


def test_a_folder_is_imported_through_the_drop_zone_and_undone(join, tmp_path):
    (tmp_path / "café").mkdir()
    (tmp_path / "café" / "hours.md").write_text("The café opens at nine on market days.")
    (tmp_path / "rota.csv").write_text("text,date\nPat bakes on Fridays.,2022-05-06\nSam sweeps.,soon\n")
    (tmp_path / ".hidden.md").write_text("Not this.")
    page = join("importer")
    page.goto("/imports")
    page.get_by_label("Choose a folder").set_input_files(tmp_path)
    expect(page.get_by_role("heading", name=f"{tmp_path.name}.zip")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("rota.csv, line 3 (soon)")).to_be_visible()
    page.get_by_role("link", name="See its memories").click()
    expect(page.locator(".memory-text")).to_have_text(
        ["Pat bakes on Fridays.", "The café opens at nine on market days."]
    )
    page.go_back()
    page.get_by_role("button", name="Undo").click()
    page.locator("#confirm").get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Removed the import and 2 memories.")).to_be_visible()
