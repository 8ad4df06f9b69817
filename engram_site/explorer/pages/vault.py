"""The vault: what is kept, its leases, and capability tokens."""

from django.conf import settings
from django.http import HttpResponse, HttpResponseBase
from django.template.defaultfilters import pluralize
from django.urls import path, reverse

from accounts.errors import Invalid
from engram_site.api.routes.vault import MAX_UPLOAD
from engram_site.api.views import download_response
from engram_site.explorer.forms import LIFETIMES
from engram_site.explorer.parts import Nav
from engram_site.explorer.visit import Visit, change, dialog, page
from engram_site.uploads import takes_upload

_DURATIONS = [(int(length.total_seconds()), label) for label, length in LIFETIMES.values()]
_ENCRYPTION = [("true", "Yes"), ("false", "No")]


@page
def objects(visit: Visit, status: str = "active") -> HttpResponse:
    return visit.render("vault/list.html", page=visit.submit("list_objects", status=status), status=status)


@page
def show(visit: Visit, id: str) -> HttpResponse:
    held = visit.call("get_object", id)
    return visit.render("vault/page.html", object=held, page=visit.submit("list_capabilities", cid=held.cid))


@page  # type: ignore[arg-type]  # A streamed response passes through like any other.
def download(visit: Visit, id: str) -> HttpResponseBase:
    return download_response(visit.call("retrieve_object", id))


@takes_upload(MAX_UPLOAD)
@dialog
def store(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        limit = settings.ENGRAM_VAULT_MAX_MB * 2**20
        return visit.render("vault/store.html", priorities=_priorities(), encryption=_ENCRYPTION, limit=limit)
    visit.look_everywhere()
    # People copy the address of a memory's page sooner than its id.
    ids = {name: visit.data.get(name, "").partition("?")[0].rpartition("/")[2] for name in ("memory", "artifact")}
    what = {"file": visit.request.FILES.get("file"), **{name: id.strip() or None for name, id in ids.items()}}
    if list(what.values()).count(None) != 2:
        raise Invalid("Choose one thing to keep: a file, a memory or an article.")
    stored = visit.submit("store_object", **what)
    report = f"Stored, with {stored.replicas} replica{pluralize(stored.replicas)}."
    return visit.done(report, reverse("vault-object", args=[stored.cid]))


@dialog
def renew(visit: Visit, id: str) -> HttpResponse:
    if not visit.is_post:
        return visit.render("vault/renew.html", object=visit.call("get_object", id))
    renewed = visit.submit("renew_object", id)
    return visit.done(f"The lease now ends on {renewed.expires_at:%Y-%m-%d}.", reverse("vault-object", args=[id]))


@change
def prune(visit: Visit, id: str) -> HttpResponse:
    visit.call("prune_object", id)
    return visit.done("Pruned. Its bytes stay until you purge them.")


@change
def purge(visit: Visit, id: str) -> HttpResponse:
    visit.call("purge_object", id)
    return visit.done("Purged.", reverse("vault"))


@change
def recover(visit: Visit) -> HttpResponse:
    counts = visit.call("recover_vault")
    report = f"Restored {counts.restored} active and {counts.inactive} inactive objects."
    if counts.without_replica:
        report += f" No store has the bytes of {counts.without_replica} of them."
    if counts.forged:
        report += f" Ignored {counts.forged} index file{pluralize(counts.forged)} that this server did not sign."
    return visit.done(report)


@dialog
def delegate(visit: Visit, id: str) -> HttpResponse:
    if visit.is_post:
        return visit.render("vault/delegated.html", made=visit.submit("delegate_object", id))
    durations = [choice for choice in _DURATIONS if choice[0] <= settings.ENGRAM_CAPABILITY_MAX_SECONDS]
    return visit.render("vault/delegate.html", object=visit.call("get_object", id), durations=durations)


@change
def revoke(visit: Visit, id: str) -> HttpResponse:
    visit.call("revoke_capability", id)
    return visit.done("The token can no longer be redeemed.")


@dialog
def verify(visit: Visit) -> HttpResponse:
    if not visit.is_post:
        return visit.render("vault/verify.html", identity=visit.call("get_vault_identity"))
    # A token has no spaces, but mail and terminals break long lines.
    token = "".join(visit.data.get("token", "").split())
    return visit.render("vault/redeem.html", terms=visit.call("verify_capability", token=token), token=token)


@change  # type: ignore[arg-type]  # As `download`.
def redeem(visit: Visit) -> HttpResponseBase:
    return download_response(visit.submit("redeem_capability"))


def _priorities() -> list[tuple[str, str]]:
    return [
        (
            name,
            f"{name.title()}: {policy['replication']} replica{pluralize(policy['replication'])}, "
            f"{policy['ttl_days']} day{pluralize(policy['ttl_days'])}{', encrypted' if policy['encrypt'] else ''}",
        )
        for name, policy in settings.ENGRAM_VAULT_POLICIES.items()
    ]


PARTS = [
    path("vault", objects, name="vault"),
    path("vault/inactive", objects, {"status": "inactive"}, name="vault-inactive"),
    path("vault/new", store, name="vault-store"),
    path("vault/recover", recover, name="vault-recover"),
    path("vault/verify", verify, name="vault-verify"),
    path("vault/redeem", redeem, name="vault-redeem"),
    path("vault/capabilities/<id>/revoke", revoke, name="vault-revoke"),
    path("vault/objects/<id>", show, name="vault-object"),
    path("vault/objects/<id>/download", download, name="vault-download"),
    path("vault/objects/<id>/renew", renew, name="vault-renew"),
    path("vault/objects/<id>/prune", prune, name="vault-prune"),
    path("vault/objects/<id>/purge", purge, name="vault-purge"),
    path("vault/objects/<id>/delegate", delegate, name="vault-delegate"),
    # Among the settings, which stay folded until someone looks.
    Nav("Vault", "vault", icon="shield-lock", order=83, group="settings"),
]
