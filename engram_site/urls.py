from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.shortcuts import redirect
from django.urls import URLPattern, include, path
from drf_spectacular.views import SpectacularSwaggerSplitView

from engram_site import admin
from engram_site.explorer import errors
from engram_site.explorer.parts import parts
from engram_site.health import healthz, readyz
from engram_site.operations.metrics import metrics

# Swagger UI styles its elements inline.
_api_docs = csp_update({"style-src": [SELF, UNSAFE_INLINE]})(SpectacularSwaggerSplitView.as_view(url_name="schema"))

urlpatterns = [
    path("api/v1/", include("engram_site.api.urls")),
    path("api/docs", _api_docs, name="api-docs"),
    path("healthz", healthz, name="healthz"),
    path("readyz", readyz, name="readyz"),
    path("metrics", metrics, name="metrics"),
    path("admin", lambda request: redirect("admin:index"), name="admin-start"),
    path("admin/", admin.site.urls),
    *parts(URLPattern),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
