import json
import sys
from dataclasses import asdict

import click

from engram_site.core.home import Home


@click.command()
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=15,
    show_default=True,
    help="Seconds to wait for each step.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def doctor(timeout: float, as_json: bool) -> None:
    """Check the core with a real write, a trip through the worker and a recall."""
    from engram_site.core.diagnosis import diagnose

    home = Home.current()
    home.require_own()
    findings = []
    for finding in diagnose(home, patience=timeout):
        findings.append(finding)
        if not as_json:
            click.echo(f"{'ok' if finding.ok else 'FAIL':<5}{finding.check:<11}{finding.detail}")
    healthy = all(finding.ok for finding in findings)
    if as_json:
        click.echo(json.dumps({"ok": healthy, "checks": [asdict(finding) for finding in findings]}))
    sys.exit(0 if healthy else 1)
