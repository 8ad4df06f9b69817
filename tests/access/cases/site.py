from tests.access.replay.case import PEOPLE, PUBLIC, Case

CASES = [
    Case("GET /healthz", open_to=PUBLIC),
    Case("GET /readyz", open_to=PUBLIC),
    # These are off here. operations/test_door.py and explorer/test_single_sign_on.py turn them on.
    *(Case(f"GET {path}", open_to=PUBLIC, status=404) for path in ("/metrics", "/sso", "/sso/callback")),
    Case("GET /sso/join/{secret}", lambda s: {"secret": "egm_1_guess"}, open_to=PUBLIC, status=404),
    Case("POST /account/connect", open_to=PEOPLE, status=403),
    Case("POST /account/disconnect", open_to=PEOPLE, status=400),
    Case("GET /api/docs", open_to=PUBLIC),
    Case("GET /api/v1/schema", open_to=PUBLIC),
    Case("GET /api/v1/", open_to=PUBLIC, status=404),
]
