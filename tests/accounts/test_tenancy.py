import pytest
from django.db import ProgrammingError, connection, transaction

from accounts.models import AuditEvent, Token, User
from accounts.secrets import organization_of
from accounts.sql import fetch
from accounts.tenancy import tenant
from memories.models import Memory, Project

# Each is read before an organization is known, or holds nothing of any tenant.
EXEMPT = {
    "accounts_organization",
    "django_session",
    "django_migrations",
    "django_content_type",
    "auth_permission",
    "auth_group",
    "auth_group_permissions",
    "memories_indexversion",
    "engram_site_allowance",
    "engram_site_tally",
}


def test_the_tests_run_as_a_plain_role(db):
    assert fetch("SELECT rolsuper, rolbypassrls FROM pg_roles WHERE rolname = current_user") == [(False, False)]


def test_every_other_table_is_under_forced_row_level_security(db):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p')"
            " AND NOT (relrowsecurity AND relforcerowsecurity)"
        )
        assert {table for (table,) in cursor.fetchall()} == EXEMPT


def test_a_query_that_forgets_its_filter_sees_only_its_own_organization(ana, stranger):
    ana.remember("Acme's plan.")
    stranger.remember("Birch's plan.")

    with stranger.tenant(), connection.cursor() as cursor:
        cursor.execute("SELECT text FROM memories_memory")
        assert cursor.fetchall() == [("Birch's plan.",)]
        assert [user.name for user in User.objects.all()] == ["zed"]
        assert Memory.objects.update(tags=["touched"]) == 1


def test_with_no_organization_a_query_sees_nothing(ana):
    ana.remember("Acme's plan.")

    assert [model.objects.count() for model in (Memory, User, Token, AuditEvent)] == [0, 0, 0, 0]


def test_a_row_cannot_be_written_into_another_organization(ana, stranger):
    with stranger.actor() as actor, pytest.raises(ProgrammingError, match="row-level security"), transaction.atomic():
        Project.objects.create(organization_id=organization_of(ana.token), owner_id=actor.user_id, name="planted")


def test_a_nested_tenant_hands_the_outer_one_back(ana, stranger):
    with ana.tenant():
        with stranger.tenant():
            assert User.objects.get().name == "zed"
        with pytest.raises(KeyError), stranger.tenant():
            raise KeyError
        assert User.objects.get().name == "ana"


def test_a_token_does_not_work_under_another_organizations_number(ana, stranger):
    ana.token = ana.token.replace(f"_{organization_of(ana.token)}_", f"_{organization_of(stranger.token)}_")

    ana.get("whoami", expect=401)


def test_nothing_can_be_granted_across_organizations(ana, stranger):
    memory = ana.remember("Acme's plan.")

    for name in ("zed", stranger.get("whoami")["id"]):
        ana.post("grants", to=name, memory=memory["id"], expect=404)
    stranger.get(f"memories/{memory['id']}", expect=404)
    stranger.post("recall", query="plan", project="ana/shop", expect=404)


def test_the_audit_trail_cannot_be_changed(ana):
    with tenant(organization_of(ana.token)):
        assert AuditEvent.objects.exists()
        assert AuditEvent.objects.update(verb="forged") == 0
        assert AuditEvent.objects.all().delete()[0] == 0
