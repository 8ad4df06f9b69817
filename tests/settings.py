"""The real settings, with no tie to an installation on this machine."""

from pathlib import Path
from tempfile import TemporaryDirectory

from engram_site.settings import *  # noqa: F403
from vault.stores.addresses import folder

SECRET_KEY = "only-for-tests"
ENGRAM_URL = "http://testserver"
ENGRAM_EMBEDDING_MODEL = ENGRAM_LANGUAGE_MODEL = ""
ENGRAM_MODELS_DIR = Path("~/.cache/engram-test-models").expanduser()
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = False
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Tests decide when a queued task runs: see `run_worker`. The core's tests use the real broker.
CELERY_BROKER_URL = "memory://"
# A thread in the background would write to the database of whichever test is running.
ENGRAM_EXCHANGE_SECONDS = 0
ENGRAM_FAILED_REQUESTS_PER_MINUTE = 0
# Each test client would otherwise list every static file again.
WHITENOISE_AUTOREFRESH = True
_SCRATCH = TemporaryDirectory(prefix="engram-test-files-")
MEDIA_ROOT, FILE_UPLOAD_TEMP_DIR = Path(_SCRATCH.name) / "files", Path(_SCRATCH.name)
ENGRAM_VAULT_STORES = [folder(Path(_SCRATCH.name) / "vault")]
