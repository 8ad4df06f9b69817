from axe_playwright_python.sync_playwright import Axe


def violations(page, besides=()):
    """The serious and critical ones that axe-core finds."""
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, {"exclude": list(besides)}, options).response["violations"]
    return [(v["id"], node["html"]) for v in found if v["impact"] in ("serious", "critical") for node in v["nodes"]]
