import json
import os
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.documents import zipped

MB = 2**20


def test_a_folder_is_uploaded_then_resumed_then_updated(ana, tmp_path):
    (tmp_path / "docs/.git").mkdir(parents=True)
    for name, text in {"a.MD": "Deploys leave on Tuesdays.", "b.txt": "Bo is on call.", ".git/c.md": "Hidden."}.items():
        (tmp_path / "docs" / name).write_text(text)
    first = ana.ask("upload", "docs/a.MD")["results"][0]
    assert "1 uploaded, 1 unchanged, 0 failed." in ana.run("upload", "docs")
    (tmp_path / "docs/a.MD").write_text("Deploys leave on Mondays.")
    changed = ana.ask("upload", "docs")["results"][0]
    assert (changed["id"], changed["version"], changed["status"]) == (first["id"], 2, "ready")
    assert ana.texts() == {"Deploys leave on Mondays.", "Bo is on call."}
    assert "2 uploaded, 0 unchanged" in ana.run("upload", "docs", "--project", "shop")
    assert ana.run("artifacts", "download", first["id"], "-", "--version", "1") == "Deploys leave on Tuesdays."
    ana.run("artifacts", "delete", first["id"], "--yes")
    assert len(ana.ask("artifacts")["results"]) == 3


def test_a_large_bad_file_arrives_whole_and_fails_without_stopping_the_others(ana, tmp_path):
    large = zipped({"noise": os.urandom(11 * MB)})
    (tmp_path / "a.docx").write_bytes(large)
    (tmp_path / "b.md").write_text("Bo is on call.")
    done = ana.attempt("upload", "a.docx", "b.md", "--json")
    bad, good = json.loads(done.stdout)["results"]
    assert (done.exit_code, bad["status"], good["status"]) == (1, "failed", "ready")
    assert "not a Word document" in bad["error"]
    assert ana.api.download(f"artifacts/{bad['id']}/content") == large


@pytest.mark.parametrize(
    ("path", "megabytes", "abilities", "status"),
    [
        ("/api/v1/artifacts", 50, None, 401),
        ("/api/v1/artifacts", 50, ["recall"], 403),
        ("/api/v1/artifacts", 101, ["write"], 413),
        ("/api/v1/remember", 11, ["write"], 413),
        ("/articles/upload", 50, None, 401),
    ],
)
def test_a_large_upload_is_refused_before_its_body_is_sent(ana, path, megabytes, abilities, status):
    token = abilities and ana.api.request("POST", "tokens", label="test", abilities=abilities)["token"]
    headers = {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": str(megabytes * MB)}
    connection = HTTPConnection(urlsplit(ana.url).netloc, timeout=10)
    connection.request("POST", path, headers={**headers, "Authorization": f"Bearer {token}"})
    assert connection.getresponse().status == status
    connection.close()
