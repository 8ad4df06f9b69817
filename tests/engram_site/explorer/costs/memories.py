# A new count in the sidebar, or a new panel, adds to these.
QUERIES = {
    "/memories": 20,
    "htmx /memories": 10,
    "/memories/{}": 41,
    "/projects": 16,
    "/sources": 20,
    "/sharing": 25,
    "/sharing/reads": 22,
    "/sharing/map": 22,
    "/graph": 20,
    "/timeline": 21,
    "/system": 22,
    "/pulse?after={}": 13,
}


def grow(ana, bo, n):
    ana.post("projects", name=f"project {n}")
    memory = ana.remember(f"Room {n} is booked.", project=f"project {n}", context="chat")["id"]
    ana.grant(bo, memory=memory)
    bo.grant(ana, memory=bo.remember(f"Desk {n} is free.")["id"])
    bo.reads()
    return memory
