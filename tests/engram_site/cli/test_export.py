import stat
import zipfile


def test_an_export_is_a_private_file_that_a_colleague_can_import(ana, bo, tmp_path):
    ana.api.remember("The till is by the door.", project="shop")
    ana.api.remember("I like tea.")

    reply = ana.ask("export")
    file = tmp_path / reply["file"]
    assert (reply["memories"], reply["bytes"], reply["lost_files"]) == (2, file.stat().st_size, 0)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert zipfile.ZipFile(file).testzip() is None
    assert "Name it to replace it" in ana.refusal("export")

    assert "2 memories, 2 sources." in ana.run("export", file)
    bo.run("import", file)
    assert bo.texts() == {"The till is by the door.", "I like tea."}


def test_yaml_goes_to_a_file_or_a_pipe_and_a_refusal_leaves_the_file_alone(ana, tmp_path):
    ana.api.remember("The till is by the door.", project="shop")
    ana.api.remember("I like tea.")

    printed = ana.run("export", "-", "--format", "yaml", "--project", "shop")
    assert ("statement: The till is by the door." in printed, "tea" in printed) == (True, False)
    ana.run("export", "Mine.YML", "-p", "shop")
    assert "No such project" in ana.refusal("export", "Mine.YML", "-p", "nowhere")
    assert [file.name for file in tmp_path.iterdir() if file.is_file()] == ["Mine.YML"]
    assert (tmp_path / "Mine.YML").read_text() == printed
    assert "No such file or directory" in ana.refusal("export", "absent/all.zip")
