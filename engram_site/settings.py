from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext
from csp.constants import NONE, SELF

from engram_site.core.home import Home
from engram_site.defaults import *  # noqa: F403
from engram_site.defaults.server import (
    ENGRAM_DATABASE_CONNECTIONS,
    ENGRAM_IS_HTTPS,
    ENGRAM_LOG_FORMAT,
)

django_stubs_ext.monkeypatch()

HOME = Home.current()
_PACKAGE = Path(__file__).parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

SECRET_KEY = HOME.secret_key()
ENGRAM_URL = HOME.url
ENGRAM_MODELS_DIR = HOME.models
ENGRAM_EMBEDDING_MODEL = HOME.setting("ENGRAM_EMBEDDING_MODEL")

ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    HOME.launch().host,
    urlsplit(ENGRAM_URL).hostname or "",
    *HOME.setting("ENGRAM_ALLOWED_HOSTS").replace(",", " ").split(),
]
CSRF_TRUSTED_ORIGINS = [ENGRAM_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = ENGRAM_URL.startswith("https:")
# Cookies ignore ports, so two installations on one machine need names of their own. Machines that share a home may
# each mount it elsewhere, and they agree on the public address.
_INSTALLATION = sha256((HOME.setting("ENGRAM_PUBLIC_URL") or HOME.tag).encode()).hexdigest()[:12]
SESSION_COOKIE_NAME = f"engram-{_INSTALLATION}-session"
SECURE_SSL_REDIRECT, SECURE_SSL_HOST = ENGRAM_IS_HTTPS, urlsplit(ENGRAM_URL).netloc
# Probes and the server's own commands come past the proxy, and a redirect is too late for a token.
SECURE_REDIRECT_EXEMPT = [r"^(api/v1/|healthz$|readyz$|metrics$)"]
SECURE_HSTS_SECONDS, SECURE_HSTS_INCLUDE_SUBDOMAINS = 365 * 86_400 if ENGRAM_IS_HTTPS else 0, True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20
STORAGES = {
    "default": {"BACKEND": "memories.files.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT, FILE_UPLOAD_TEMP_DIR = HOME.path / "files", HOME.path / "uploads"
FILE_UPLOAD_PERMISSIONS, FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o600, 0o700

INSTALLED_APPS = [
    "accounts",
    "trail",
    "memories",
    "sharing",
    "notes",
    "recall",
    "suggestions",
    "vault",
    "porting",
    "actions",
    "engram_site",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "guardian",
    "django_htmx",
    "template_partials",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "engram_site.api.shortcut.skip_page_middleware",  # The API passes none of those below.
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "memories.language_model.consulting.consulting",
    "engram_site.sessions.tenant_middleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "engram_site.urls"
APPEND_SLASH = False
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# Serving from the packages themselves spares every installation a collectstatic step.
WHITENOISE_USE_FINDERS = True

DATABASES = {"default": dj_database_url.parse(HOME.database_url(), conn_health_checks=True)}
DATABASES["default"].setdefault("OPTIONS", {}).update(
    pool={"min_size": 1, "max_size": ENGRAM_DATABASE_CONNECTIONS, "timeout": 10},
    # Django turns prepared statements off. Its own cursors never prepare, and `accounts.sql` relies on them.
    prepare_threshold=5,
)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.backends.SessionBackend", "sharing.backends.ReadableBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "/sign-in"
ANONYMOUS_USER_NAME = None
GUARDIAN_MONKEY_PATCH_USER = GUARDIAN_MONKEY_PATCH_GROUP = False
SILENCED_SYSTEM_CHECKS = [
    "auth.W004",  # Names are unique within an organization.
    "files.E001",  # The web server makes the folder for uploads as it starts.
    "guardian.W001",  # ReadableBackend answers in place of guardian's backend.
    "security.W021",  # Whether a domain goes on the browsers' HSTS preload list is for its owner to say.
]

REST_FRAMEWORK: dict[str, object] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Engram",
    "DESCRIPTION": "Keep, share and recall memories.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_PATCH": False,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "memories.tasks.sweep_sources": 10,
        "recall.tasks.fold_vectors": 10,
        "memories.tasks.apply_uses": 4,
        "memories.tasks.sweep_files": 300,
        "memories.tasks.let_fade": 1800,
        "suggestions.tasks.sweep_contexts": 30,
        "suggestions.tasks.archive_nominations": 1800,
        "suggestions.checkup.tasks.schedule_checkups": 900,
        "sharing.tasks.sweep_expired": 15,
        "accounts.tasks.drop_expired": 900,
        "trail.tasks.seal": 30,
        "trail.tasks.anchor": 600,
        "vault.tasks.tend": 300,
    }.items()
}
# The queues are described in accounts.jobs. A task that is not named here cannot hold up a recap.
CELERY_TASK_DEFAULT_QUEUE = "bulk"
CELERY_TASK_ROUTES = {
    task: {"queue": queue}
    for task, queue in {
        **{task: "sweeps" if entry["schedule"] <= 60 else "upkeep" for task, entry in CELERY_BEAT_SCHEDULE.items()},
        "suggestions.tasks.go_through_context": "recaps",
        "suggestions.tasks.sweep_contexts": "recaps",
        "suggestions.tasks.judge_pair": "upkeep",
        "suggestions.checkup.tasks.run_checkup": "upkeep",
        "recall.tasks.fold_vectors": "upkeep",
    }.items()
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "engram_site.logs.DiscreetFormatter"},
        "json": {"()": "engram_site.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": ENGRAM_LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Django's warnings are only the 4xx answers that callers have already seen.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "engram": {"level": "INFO"}},
}
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
