QUERIES = {"/export": 19}


def grow(ana, bo, n):
    ana.post("projects", name=f"project {n}")
    return ana.remember(f"Room {n} is booked.", project=f"project {n}", context="chat")["id"]
