from axe_playwright_python.sync_playwright import Axe


def violations(page):
    """The serious and critical ones that axe-core finds."""
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    return [(v["id"], node["html"]) for v in found if v["impact"] in ("serious", "critical") for node in v["nodes"]]
