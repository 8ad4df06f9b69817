NOT_PAGES = {"export-download"}


def furnish(team):
    """The page shows what the other topics have made."""
