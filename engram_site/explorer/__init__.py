"""The Memory Explorer: server-rendered pages over the same actions as the API.

A topic is one module in `pages/` and one folder in `templates/explorer/`. Nothing else needs an edit:

    @page
    def inbox(visit: Visit) -> HttpResponse:
        return visit.render("inbox/list.html", page=visit.submit("list_inbox"))

    @change
    def accept(visit: Visit, id: str) -> HttpResponse:
        visit.submit("accept", id)
        return visit.done("Accepted.")

    PARTS = [
        path("inbox", inbox, name="inbox"),
        path("inbox/<id>/accept", accept, name="recap-accept"),
        Nav("Inbox", "inbox", icon="inbox", order=20, count=lambda visit: visit.pending.inbox),
        Panel("history/panel.html", order=20, load=lambda visit, memory: {"steps": ...}),
    ]

Views (`visit.py`): `@page` answers GET, `@change` POST, and `@dialog` both. They require sign-in, and show a `Refusal`
as a message beside the form, which keeps its input. `Visit` checks input with the REST serializers.

Templates: a page extends "explorer/page.html" (blocks title, lead, actions, tabs, content, head), and a dialog
"explorer/dialog.html" (title, content). `visit.render("topic/page.html#name")` answers htmx with one `partialdef`.
`{% load explorer %}` gives the shared parts, listed in `engram_site/templatetags/explorer.py`. Classes are Tabler's
and those of `static/explorer/explorer.css` (rows, row-item, row-main, meta, chip, panel, facts, prose, section).

There is no inline script or style, `hx-on`, or `[filter]` in `hx-trigger`: the Content-Security-Policy forbids them.
`data-key="x"` gives a control a shortcut, and `data-row` on a link lets j and k reach it. A memory's text never goes
in a title or in the message of `visit.done`, since browsers store both.

`visit.done(..., undo=[Step("restore", id)])` puts Undo on the message. An element with `data-live="arrivals"`, or the
URL name of a `Nav` with a count, gets a `news` event when that number grows (`static/explorer/live.js`).
"""
