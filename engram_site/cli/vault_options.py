"""What the vault's commands share."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from engram_client import Engram

from engram_site.cli.client import talking_to
from engram_site.connect.credentials import current_connection
from engram_site.connect.text import one_line

# In seconds. The server is silent while it verifies or replicates a large object.
PATIENCE = 3600

agent_option = click.option("--agent", help="Work on the vault of this agent of yours.")
output_argument = click.argument(
    "file", type=click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)
)


def fetch_into(file: Path, fetch: Callable[[Engram, Path], None]) -> None:
    try:
        with talking_to(current_connection(), uploads=True) as engram:
            engram.timeout = PATIENCE
            if file != Path("-"):
                fetch(engram, file)
                return
            # What has been printed cannot be taken back for a retry.
            with TemporaryDirectory() as folder:
                fetch(engram, whole := Path(folder, "object"))
                with whole.open("rb") as content, click.open_file("-", "wb") as output:
                    shutil.copyfileobj(content, output)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"Cannot write to {one_line(file)}: {error.strerror}.") from None
