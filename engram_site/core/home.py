"""Where one installation keeps its state. Only `create`, `record` and `write_private` write anything."""

import hashlib
import json
import os
import secrets
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from urllib.parse import quote

from engram_site.core.errors import CoreError

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8765
# A socket's path holds 103 bytes on macOS (107 on Linux), and PostgreSQL's file name takes 14 of them.
LONGEST_SOCKET_FOLDER = 89


@dataclass(frozen=True)
class Launch:
    """How the core was started, so that commands in other shells reach the same core."""

    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def local_url(self) -> str:
        host = {"0.0.0.0": DEFAULT_HOST, "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def current(cls) -> "Home":
        return cls(Path(os.environ.get("ENGRAM_HOME") or "~/.engram").expanduser().resolve())

    @property
    def models(self) -> Path:
        return self.path / "models"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def run(self) -> Path:
        return self.path / "run"

    @property
    def cluster(self) -> Path:
        return self.path / "postgres" / "data"

    @property
    def owner_token_file(self) -> Path:
        return self.path / "owner-token"

    def ready_file(self, role: str) -> Path:
        """Exists from when a part of the core has started until it ends."""
        return self.run / f"{role}.ready"

    @property
    def is_created(self) -> bool:
        return (self.path / "secret-key").exists()

    @property
    def embeds_database(self) -> bool:
        return not self.setting("DATABASE_URL")

    @property
    def tag(self) -> str:
        """Marks this home's processes on their command lines."""
        return "engram-" + hashlib.sha256(os.fsencode(self.path)).hexdigest()[:12]

    @property
    def socket_folder(self) -> Path:
        """The cluster's folder, or a short link to it where libpq could not take its path."""
        path = str(self.cluster)
        usable = path.isascii() and len(path) <= LONGEST_SOCKET_FOLDER and "," not in path
        return self.cluster if usable else Path("/tmp") / self.tag

    @property
    def url(self) -> str:
        return self.setting("ENGRAM_PUBLIC_URL").rstrip("/") or self.launch().local_url

    def launch(self) -> Launch:
        return Launch(**json.loads(read_if_present(self.run / "launch.json") or "{}"))

    def record(self, launch: Launch) -> None:
        write_private(self.run / "launch.json", json.dumps(asdict(launch)))

    def setting(self, name: str) -> str:
        """An environment variable, else its value in the running core, else ""."""
        return os.environ.get(name) or self.launch().environment.get(name, "")

    def secret_key(self) -> str:
        """The key is "" until `create` has run, and Django refuses to sign anything with that."""
        return self.setting("ENGRAM_SECRET_KEY") or read_if_present(self.path / "secret-key")

    def database_url(self) -> str:
        return self.setting("DATABASE_URL") or self.embedded_url()

    def embedded_url(self, role: str = "engram", database: str = "engram") -> str:
        return f"postgresql://{role}@{quote(str(self.socket_folder), safe='')}:5432/{database}"

    def create(self) -> None:
        """Make the folders and the secret key, where they are missing."""
        self.require_own()
        try:
            for folder in (self.path, self.run, self.logs, self.models, self.cluster.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.run).close()
            if not self.is_created:
                write_private(self.path / "secret-key", secrets.token_urlsafe(48), replace=False)
        except OSError as error:
            raise CoreError(
                f"Cannot write to {self.path} ({error.strerror}). Set ENGRAM_HOME to a folder that you can write to."
            ) from error

    def require_own(self) -> None:
        """Refuse another user's home, to root too: the files that root left there would lock its owner out."""
        try:
            own = self.run.stat().st_uid == os.geteuid()
        except PermissionError:
            own = False
        except OSError:
            return
        if not own:
            raise CoreError(
                f"Cannot write to {self.path}: it is another user's. "
                "Run Engram as that user, or set ENGRAM_HOME to a folder that you can write to."
            )


def settings_in_environment() -> dict[str, str]:
    """The variables that configure a core, without those that only address one."""
    return {
        name: value
        for name, value in os.environ.items()
        if value
        and (name.startswith("ENGRAM_") or name in ("DATABASE_URL", "CELERY_BROKER_URL"))
        and name.removeprefix("ENGRAM_") not in ("HOME", "URL", "TOKEN", "PROJECT", "CONTEXT", "HOST", "PORT")
    }


def read_if_present(file: Path) -> str:
    try:
        return file.read_text().strip()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return ""


def write_private(file: Path, text: str, *, replace: bool = True) -> None:
    """Write a file whole or not at all, for its owner's eyes only. Without `replace`, the first writer wins."""
    descriptor, name = tempfile.mkstemp(dir=file.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "w") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(descriptor)
        (os.replace if replace else os.link)(draft, file)
    except FileExistsError:
        pass
    finally:
        draft.unlink(missing_ok=True)
