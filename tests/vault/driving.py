"""Using the vault as a caller does, and looking into its stores as their keeper can."""

from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal

import time_machine
from django.core.files.base import ContentFile
from django.test import TestCase
from django.utils import timezone

from accounts import wallets
from accounts.models import AuditEvent
from vault.models import Holding
from vault.tasks import tend

WORDS = b"The spare key is under the third flowerpot."


def try_to_store(caller, content=WORDS, name="key.txt", **fields):
    headers = {"Authorization": f"Bearer {caller.token}", **caller.headers}
    return caller.client.post("/api/v1/vault", {"file": ContentFile(content, name), **fields}, headers=headers)


def store(caller, content=WORDS, **fields):
    response = try_to_store(caller, content, **fields)
    assert response.status_code == 201, response.content
    return response.json()


def body_of(response):
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)


def retrieve(caller, cid):
    return body_of(caller.send("GET", f"vault/{cid}"))


def listed(caller, **filters):
    return {held["cid"] for held in caller.get("vault", **filters)["results"]}


def files(folders, kind="*"):
    """Of the kind `objects` or `index`, in the order of the stores."""
    return [path for folder in folders for path in sorted(folder.glob(f"*/{kind}/*"))]


def everything(folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


def flip_a_bit(path, at=-1):
    content = bytearray(path.read_bytes())
    content[at] ^= 1
    path.write_bytes(content)


@contextmanager
def down(folder):
    """A file in the folder's place fails every call, for root too."""
    folder.mkdir(exist_ok=True)
    away = folder.rename(folder.with_suffix(".away"))
    folder.touch()
    yield
    folder.unlink()
    away.rename(folder)


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def run_beat():
    with TestCase.captureOnCommitCallbacks(execute=True):
        tend()


def lose_the_index(caller):
    with caller.tenant():
        Holding.objects.all().delete()


def events(caller, verb):
    with caller.tenant():
        return [event.detail for event in AuditEvent.objects.filter(verb=verb).order_by("id")]


def fund(caller, amount, cap=None):
    with caller.actor() as actor:
        wallets.fund(actor.user_id, Decimal(amount))
        wallets.set_cap(actor.user_id, cap and Decimal(cap))


def spent(caller):
    with caller.actor() as actor:
        return wallets.wallet_of(actor.user_id).spent
