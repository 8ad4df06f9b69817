from tests.porting.files import imported, lines

QUERIES = {"/imports": 13, "/imports/{}": 13}


def grow(ana, bo, n):
    return imported(ana, lines({"text": f"Locker {n} is free."}, {"text": ""}))["id"]
