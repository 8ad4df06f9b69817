NOT_PAGES = {"vault-download"}


def furnish(team):
    stored = team.ana("POST", "vault", files={"file": ("supplier-contract.txt", b"Signed on 3 May.")})
    team.ana("POST", f"vault/{stored['cid']}/delegate", to="bo")
