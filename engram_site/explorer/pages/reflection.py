"""Suggesting to a colleague, and looking back on a context."""

from django.http import HttpResponse
from django.urls import path, reverse

from engram_site.explorer.visit import Visit, dialog


@dialog
def suggest(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        people = [(user.name, user.name) for user in visit.every("list_users", kind="person")]
        return visit.render(
            "inbox/suggest.html", people=sorted(people, key=lambda choice: (choice[0] == visit.actor.name, choice))
        )
    item = {name: str(visit.data.get(name, "")).replace("\r\n", "\n") for name in ("note", "evidence")}
    return visit.done(f"Sent to {visit.submit('suggest', items=[item]).to}, who decides whether to keep it.")


@dialog
def reflect(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        where = {} if visit.place == "all" else {"project": visit.place}
        contexts = [(str(context.id), context.name) for context in visit.call("list_contexts", **where).results]
        return visit.render("inbox/reflect.html", contexts=contexts)
    recap = visit.submit("reflect")
    if not recap.items:
        return visit.done("There was nothing new worth keeping.")
    return visit.done("Here is the recap.", reverse("inbox", query={"entry": str(recap.id)}))


PARTS = [path("inbox/suggest", suggest, name="suggest"), path("inbox/reflect", reflect, name="reflect")]
