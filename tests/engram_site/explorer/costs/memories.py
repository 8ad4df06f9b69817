# A new count in the sidebar, or a new panel, adds to these.
QUERIES = {
    "/memories": 15,
    "htmx /memories": 10,
    "/memories/{}": 36,
    "/projects": 11,
    "/sources": 14,
    "/sharing": 19,
    "/sharing/reads": 16,
    "/sharing/map": 16,
    "/graph": 15,
    "/timeline": 16,
    "/system": 17,
    "/pulse?after={}": 9,
}


def grow(ana, bo, n):
    ana.post("projects", name=f"project {n}")
    memory = ana.remember(f"Room {n} is booked.", project=f"project {n}", context="chat")["id"]
    ana.grant(bo, memory=memory)
    bo.grant(ana, memory=bo.remember(f"Desk {n} is free.")["id"])
    bo.reads()
    return memory
