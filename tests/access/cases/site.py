from tests.access.replay.case import PUBLIC, Case

CASES = [
    Case("GET /healthz", open_to=PUBLIC),
    Case("GET /api/docs", open_to=PUBLIC),
    Case("GET /api/v1/schema", open_to=PUBLIC),
    Case("GET /api/v1/", open_to=PUBLIC, status=404),
]
