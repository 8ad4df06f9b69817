"""The entity graph. The server names the nodes and links, and static/explorer/graph.js lays them out."""

from django.http import HttpResponse
from django.urls import path

from actions.graph import Graph
from engram_site.explorer.parts import Nav, Panel
from engram_site.explorer.visit import Visit, page
from memories.language.entities import entity_key

_MOST_NAMES = 20


@page
def explore(visit: Visit) -> HttpResponse:
    name = visit.data.get("entity", "").strip()
    if visit.data.get("memory"):
        visit.look_everywhere()
    graph: Graph = visit.submit("get_graph", entity=name or None)
    start = graph.memories[0] if graph.memories and visit.data.get("memory") else None
    first = {entity_key(known) for known in (start.entities if start else [name])}
    entities = sorted(graph.entities, key=lambda entity: entity.key not in first)[:_MOST_NAMES]
    return visit.render(
        "graph/page.html",
        graph=graph,
        entities=entities,
        start=start,
        name=name,
        start_key=entity_key(name),
        more=graph.more or len(entities) < len(graph.entities),
    )


PARTS = [
    path("graph", explore, name="graph"),
    Nav("Graph", "graph", icon="topology-star-3", order=30, group="explore", key="g"),
    Panel("graph/action.html", order=5, slot="actions", for_borrowers=True),
]
