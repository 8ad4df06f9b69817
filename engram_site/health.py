from django.http import HttpRequest, HttpResponse


def healthz(request: HttpRequest) -> HttpResponse:
    """Says that the web process answers, and nothing else."""
    return HttpResponse("ok\n", content_type="text/plain")
