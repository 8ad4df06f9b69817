from tests.porting.files import imported, lines

QUERIES = {"/imports": 20, "/imports/{}": 20}


def grow(ana, bo, n):
    return imported(ana, lines({"text": f"Locker {n} is free."}, {"text": ""}))["id"]
