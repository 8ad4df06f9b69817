"""Projects, their folders, and the contexts in them."""

from django.http import HttpResponse
from django.urls import path, reverse

from engram_site.explorer import words
from engram_site.explorer.pages.share import grants_on
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, dialog, page


@page
def projects(visit: Visit) -> HttpResponse:
    return visit.render("projects/list.html")


@page
def contexts(visit: Visit) -> HttpResponse:
    return visit.render("projects/contexts.html", page=visit.submit("list_contexts"))


@dialog
def create(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        return visit.render("projects/new.html")
    project = visit.submit("create_project")
    return visit.done(f"You are now working in “{project.name}”.", reverse("memories", query={"in": str(project.id)}))


@page
def show(visit: Visit, id: str) -> HttpResponse:
    project = visit.call("get_project", id)
    return visit.render(
        "projects/page.html",
        project=project,
        mine=project.owner == visit.actor.name,
        page=visit.submit("list_contexts", project=str(project.id)),
        grants=grants_on(visit, str(project.id)),
    )


@change
def update(visit: Visit, id: str) -> HttpResponse:
    visit.submit("update_project", id)
    return visit.done("Saved.")


@change
def add_folder(visit: Visit, id: str) -> HttpResponse:
    visit.submit("add_folder", id)
    return visit.done("Any path inside that folder now means this project.")


@change
def forget_folder(visit: Visit, id: str) -> HttpResponse:
    visit.submit("forget_folder", id)
    return visit.done("The folder is forgotten. The memories stay.")


@dialog
def transfer(visit: Visit, id: str) -> HttpResponse:
    if visit.is_post:
        offer = visit.submit("offer_project", id)
        return visit.done(f"Offered to {offer.to}. Nothing moves until they accept.", reverse("transfers"))
    people = [user.name for user in visit.every("list_users", kind="person") if user.status == "active"]
    choices = [(name, name) for name in sorted(people, key=str.casefold) if name != visit.actor.name]
    return visit.render("projects/transfer.html", project=visit.call("get_project", id), people=choices)


@change
def delete(visit: Visit, id: str) -> HttpResponse:
    erased = visit.call("delete_project", id)
    return visit.done(f"Deleted the project and {words.erased(erased)}", reverse("projects"))


@dialog
def create_context(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        return visit.render("projects/new_context.html", places=[("home", "Home"), *visit.project_choices])
    return visit.done(f"The context “{visit.submit('create_context').name}” is ready.")


@change
def close_context(visit: Visit, id: str) -> HttpResponse:
    visit.look_everywhere()
    return visit.done(f"Closed “{visit.call('close_context', id).name}”.")


@change
def delete_context(visit: Visit, id: str) -> HttpResponse:
    visit.look_everywhere()
    return visit.done(f"Deleted the context and {words.memories(visit.call('delete_context', id).erased)}.")


PARTS = [
    path("projects", projects, name="projects"),
    path("projects/new", create, name="project-new"),
    path("projects/contexts", contexts, name="contexts"),
    path("projects/contexts/new", create_context, name="context-new"),
    path("projects/contexts/<uuid:id>/close", close_context, name="context-close"),
    path("projects/contexts/<uuid:id>/delete", delete_context, name="context-delete"),
    path("projects/<uuid:id>", show, name="project"),
    path("projects/<uuid:id>/update", update, name="project-update"),
    path("projects/<uuid:id>/folders", add_folder, name="folder-add"),
    path("projects/<uuid:id>/folders/forget", forget_folder, name="folder-forget"),
    path("projects/<uuid:id>/transfer", transfer, name="project-transfer"),
    path("projects/<uuid:id>/delete", delete, name="project-delete"),
    Nav("Projects", "projects", icon="folder", order=40, group="organize", key="p"),
]
