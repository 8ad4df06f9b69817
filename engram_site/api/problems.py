"""Errors as RFC 9457 problem documents."""

from http import HTTPStatus

from django.http import HttpResponse

from accounts.errors import Refusal
from actions.base import Reply

MEDIA_TYPE = "application/problem+json"


class Problem(Reply):
    type: str
    title: str
    status: int
    code: str
    detail: str
    errors: dict[str, str] | None = None


def problem_for(refusal: Refusal) -> Problem:
    status = refusal.status
    problem = Problem(
        type="about:blank", title=HTTPStatus(status).phrase, status=status, code=refusal.code, detail=refusal.detail
    )
    if refusal.field:
        problem.errors = getattr(refusal, "errors", {refusal.field: refusal.detail})
    return problem


def problem_headers(refusal: Refusal) -> dict[str, str]:
    challenge = {"WWW-Authenticate": 'Bearer realm="Engram"'} if refusal.status == HTTPStatus.UNAUTHORIZED else {}
    return {"Content-Type": MEDIA_TYPE, **challenge}


def problem_response(refusal: Refusal) -> HttpResponse:
    return HttpResponse(problem_for(refusal).as_json(), status=refusal.status, headers=problem_headers(refusal))
