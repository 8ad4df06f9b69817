NOT_PAGES = {"trail-events", "trail-checkpoint", "trail-receipt"}


def furnish(team):
    team.admin("POST", "wallets/ana/fund", amount="12.5")
    team.admin("POST", "wallets/ana/cap", cap="10")
