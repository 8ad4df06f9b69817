import json

import click

from engram_site.core.home import Home


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def status(as_json: bool) -> None:
    """Show whether the core is running, and its processes."""
    from engram_site.core import processes

    home = Home.current()
    home.require_own()
    members = processes.find(home, [role for role in processes.ROLES if role != processes.POSTGRES_CHILD])
    running = processes.is_running(home)
    if as_json:
        listed = [{"role": member.role, "pid": member.process.pid} for member in members]
        click.echo(json.dumps({"running": running, "url": home.url if running else None, "processes": listed}))
        return
    if running:
        click.echo(f"Engram is running at {home.url}, from {home.path}")
    elif members:
        click.echo("Engram is only partly up. `engram serve` makes it ready; `engram stop` ends it.")
    else:
        click.echo("Engram is not running. Start it with `engram serve`.")
    pids = {member.role: member.process.pid for member in members}
    for role in processes.expected_roles(home) if members else []:
        click.echo(f"  {role:<11}{pids.get(role) or f'down: see {home.logs / role}.log'}")
