from typing import TYPE_CHECKING

from django.apps import AppConfig

from accounts.errors import Conflict, found

if TYPE_CHECKING:
    from accounts.actor import Actor
    from suggestions.accepting import Choice
    from suggestions.models import Item


class VaultConfig(AppConfig):
    name = "vault"

    def ready(self) -> None:
        from suggestions.decisions import FIXES, Fix
        from vault.warnings import ACTION

        FIXES[ACTION] = Fix(_renew, _ask_again)


def _renew(actor: "Actor", item: "Item", choice: "Choice") -> None:
    from accounts.actor import Ability
    from vault import keeping
    from vault.models import Holding

    actor.require(Ability.WRITE)
    own = Holding.objects.locked().present().filter(owner=actor.user_id)
    keeping.renew(actor, found(own.filter(id=item.options["holding"]).first(), "object"))


def _ask_again(actor: "Actor", item: "Item") -> None:
    if item.status == item.Status.ACCEPTED:
        raise Conflict("A renewal cannot be undone. Prune the object if it should go.", code="not_undoable")
