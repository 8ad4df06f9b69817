from axe_playwright_python.base import AXE_SCRIPT

# Sifted in the page: the whole report takes longer to carry out of it than to make.
_RUN = """async (exclude) => {
    const grave = ({ impact }) => impact === "serious" || impact === "critical";
    const rules = axe._audit.rules.filter((rule) => rule.enabled && !rule.tags.includes("experimental") && grave(rule));
    const options = { runOnly: rules.map((rule) => rule.id), resultTypes: ["violations"], preload: false };
    const { violations } = await axe.run({ exclude }, { ...options, reporter: "no-passes" });
    return violations.flatMap((found) => found.nodes.map((node) => [found.id, node.html]));
}"""


def violations(page, besides=()):
    """The serious and critical ones that axe-core finds."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return [tuple(found) for found in page.evaluate(_RUN, list(besides))]
