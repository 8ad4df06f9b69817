QUERIES = {"/vault": 12, "/vault/objects/{}": 13}


def grow(ana, bo, n):
    ana.post("vault", memory=ana.remember(f"Room {n} is booked.")["id"])
    first = ana.get("vault")["results"][-1]["cid"]
    ana.post(f"vault/{first}/delegate", to="bo")
    return first
