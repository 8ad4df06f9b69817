from actions import access_map, calendar, graph, store
from engram_site.api.endpoint import Endpoint
from engram_site.api.requests.overviews import After, CalendarSpan, GraphStart

ENDPOINTS = [
    Endpoint("GET", "graph", graph.get_graph, GraphStart),
    Endpoint("GET", "calendar", calendar.get_calendar, CalendarSpan),
    Endpoint("GET", "access-map", access_map.get_access_map),
    Endpoint("GET", "store", store.get_store),
    Endpoint("GET", "pending", store.count_pending),
    Endpoint("GET", "arrivals", store.count_arrivals, After),
]
