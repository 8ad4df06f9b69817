from tests.access.replay.case import EVERY_CALLER, PEOPLE, Case


def wallet(scene):
    return {"id": scene.admin.post("wallets/ana/fund", amount=5)["id"]}


def named_wallet(scene):
    return {"user": wallet(scene)["id"]}


CASES = [
    Case("GET prices", open_to=EVERY_CALLER),
    *(
        Case(f"GET {path}", needs="recall", open_to=f"{PEOPLE} agent")
        for path in ("wallet", "wallet/statement", "wallets")
    ),
    *(Case(f"GET {path}", named_wallet, needs="recall", open_to="admin") for path in ("wallet", "wallet/statement")),
    Case("POST wallets/{id}/fund", lambda s: wallet(s) | {"amount": "1"}, by="admin", needs="approve"),
    Case("POST wallets/{id}/cap", lambda s: wallet(s) | {"cap": "1"}, by="admin", needs="approve"),
    Case("DELETE wallets/{id}/cap", wallet, by="admin", needs="approve"),
    Case("GET /audit/wallets", open_to=PEOPLE),
    Case("GET /audit/wallets/{id}", wallet, open_to="admin"),
    Case("POST /audit/wallets/{id}/fund", lambda s: wallet(s) | {"amount": "1"}, by="admin"),
    Case("POST /audit/wallets/{id}/cap", lambda s: wallet(s) | {"cap": "1"}, by="admin"),
    *(Case(f"GET /audit/wallets/{{id}}/{verb}", wallet, by="admin") for verb in ("fund", "cap")),
]
