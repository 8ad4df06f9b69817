"""`engram backup` and `engram restore`: the operator saves and brings back the whole installation."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from engram_site.cli.display import counted
from engram_site.core import remembered
from engram_site.core.home import Home, read_if_present


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def backup(file: Path, as_json: bool) -> None:
    """Save the database, files and keys to FILE, while the core runs or is stopped."""
    from engram_site.core.backup import write

    home = Home.current()
    home.require_own()
    if not home.path.is_dir() and not os.environ.get("DATABASE_URL"):
        raise click.ClickException(f"There is no installation in {home.path}. Set ENGRAM_HOME to yours.")
    with _database_up(home):
        manifest = write(home, file)
    size, memories = file.stat().st_size, manifest.rows.get("memories_memory", 0)
    if as_json:
        click.echo(json.dumps({"file": str(file), "bytes": size, "memories": memories, "files": manifest.files}))
        return
    click.echo(f"Saved {counted(memories)}, the files and the keys to {file} ({size / 10**6:.1f} MB).")
    click.echo("It holds everyone's memories and the keys, unencrypted. Keep it as safe as the server.")


@contextmanager
def _database_up(home: Home) -> Iterator[None]:
    from engram_site.core import lifecycle, postgres, preparation, processes, versions

    home.create()
    with ExitStack() as stack:
        turn = stack.enter_context(lifecycle.turn(home))
        if not processes.is_running(home):
            remembered.apply(home)
        if not home.embeds_database:
            preparation.load_project(home)
            preparation.check_database(home)
        elif not home.cluster.exists():
            raise click.ClickException(f"There is no database in {home.path} yet, so there is nothing to back up.")
        if home.embeds_database and not processes.find(home, ["supervisor", "postgres"]):
            versions.refuse_other_cluster(home)
            stack.enter_context(postgres.running(home))
        else:
            turn.close()  # A long backup must not hold up `engram serve`.
        yield


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Stop the core, and set aside the data that is here now.")
@click.option("--upgrade-postgres", is_flag=True, help="Take a backup from an older major version of PostgreSQL.")
def restore(file: Path, replace: bool, upgrade_postgres: bool) -> None:
    """Check the backup in FILE, and make it this installation's data."""
    from engram_site.core import lifecycle, processes, restoring

    home = Home.current()
    with restoring.opened(file) as (saved, manifest):
        home.create()
        with lifecycle.turn(home):
            if processes.is_running(home):
                os.environ.update(home.launch().environment | dict(os.environ))
            remembered.apply(home)
            restoration = restoring.Restoration(home, saved, manifest, upgrade_postgres)
            if restoration.check() and not replace:
                raise click.ClickException(
                    f"The backup is whole, but this installation ({home.path}) already has data. Nothing was changed.\n"
                    "Add --replace to set that data aside, or set ENGRAM_HOME to a new folder."
                )
            restoration.run()
            remembered.keep(home)
    click.echo(f"Restored the backup of {manifest.created_at}. Start Engram with `engram serve`.")
    if restoration.folder_aside:
        click.echo(f"What was here before is in {restoration.folder_aside}. Delete it when you no longer need it.")
    if schema := restoration.schema_aside:
        click.echo(f"The earlier tables are in the schema {schema}. `DROP SCHEMA {schema} CASCADE` deletes them.")
    if tables := ", ".join(restoration.foreign_tables):
        click.echo(f"These tables are not Engram's, and were left in the backup: {tables}.", err=True)
    if home.secret_key() != read_if_present(home.path / "secret-key"):
        click.echo(
            "ENGRAM_SECRET_KEY is not the key that this backup was made with. "
            "Start with `ENGRAM_SECRET_KEY= engram serve` to use the backup's.",
            err=True,
        )
