from typing import Any

from django.contrib import auth
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now, Upper
from django.utils import timezone

from accounts.money import DIGITS, PLACES, ZERO
from accounts.tenancy import Record, TenantModel


class Organization(models.Model):
    """A tenant. Outside row-level security, because sign-in and sweeps start from this list."""

    name = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)
    # When it was last used, roughly. Sweeps visit idle organizations less often.
    active_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [models.UniqueConstraint(Upper("name"), name="organization_name")]

    def __str__(self) -> str:
        return self.name


class User(Record, AbstractBaseUser):
    """A person, an agent, or a subject of a service."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        DISABLED = "disabled"
        REMOVED = "removed"

    name = models.CharField(max_length=255)
    status = models.CharField(max_length=8, choices=Status, default=Status.ACTIVE)
    is_admin = models.BooleanField("admin", default=False)
    # Empty for a person. For an agent: its responsible person, then each agent down to its own parent.
    lineage = ArrayField(models.UUIDField(), default=list, editable=False)
    # Set for a subject, which is no member of the organization: see `accounts.users.present_users`.
    service = models.ForeignKey(
        "Service", models.PROTECT, null=True, db_index=False, editable=False, related_name="subjects"
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    USERNAME_FIELD = "name"
    objects = BaseUserManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "organization",
                Upper("name"),
                name="user_name",
                condition=~models.Q(status="removed") & models.Q(service=None),
            ),
            models.UniqueConstraint(fields=["service", "name"], name="subject_name"),
            models.CheckConstraint(
                name="only_people_are_admins", condition=models.Q(is_admin=False) | models.Q(lineage=[])
            ),
        ]

    @property
    def is_agent(self) -> bool:
        return bool(self.lineage)

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        return self.status == self.Status.ACTIVE

    @property
    def is_staff(self) -> bool:
        return self.is_admin

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        # Django's own version lets a superuser through before any backend is asked.
        return any(backend.has_perm(self, perm, obj) for backend in auth.get_backends())

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_admin


class Service(Record):
    """An application that keeps memories for its own end users. It outlives its tokens, so they can be rotated."""

    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("owner", Upper("name"), name="service_name")]


class Token(Record):
    class Audience(models.TextChoices):
        ANY = "any"
        MCP = "mcp"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    label = models.CharField(max_length=100)
    abilities = ArrayField(models.CharField(max_length=8))
    # Plain ids: projects and contexts belong to a later layer, which deletes the tokens bound to one that goes.
    project_id = models.UUIDField(null=True)
    context_id = models.UUIDField(null=True)
    include_home = models.BooleanField(default=False)
    service = models.ForeignKey(Service, models.CASCADE, null=True, related_name="tokens")
    audience = models.CharField(max_length=3, choices=Audience, default=Audience.ANY, db_default=Audience.ANY)
    expires_at = models.DateTimeField(null=True)
    # A connection's token gets a new secret at each refresh, and each secret is short-lived.
    secret_expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)


class Connection(Record):
    """What a person allowed an OAuth client. It is one token, and ends when that token does."""

    token = models.OneToOneField(Token, models.CASCADE, related_name="connection")
    client_id = models.TextField()
    # What was allowed. A refresh may ask for less.
    abilities = ArrayField(models.CharField(max_length=8))
    code_digest = models.CharField(max_length=64, unique=True)
    code_challenge = models.CharField(max_length=43)
    redirect_uri = models.TextField()
    names_redirect = models.BooleanField()
    # Null until the code is redeemed. Every refresh token starts with one secret, by which a spent one is known.
    family_digest = models.CharField(max_length=64, unique=True, null=True)  # noqa: DJ001
    refresh_digest = models.CharField(max_length=64, default="")


class Identity(TenantModel):
    """Who a person is at the single sign-on provider."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.TextField()
    subject = models.CharField(max_length=255)
    # Only to show the person which identity it is.
    email = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organization", "issuer", "subject"], name="one_account_each")]


class SignInLink(Record):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class Invitation(Record):
    """An offer of a name that nobody has yet, so it can never open an existing account."""

    name = models.CharField(max_length=64)
    is_admin = models.BooleanField("admin", default=False)
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class SignInFailure(TenantModel):
    # Hashed, because people type their password into the name field.
    name_digest = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now)


class AuditEvent(Record):
    """Who did what to which object. It holds ids and counts, never memory text."""

    append_only = True

    # No actor means the operator, or Engram's own clean-up.
    actor = models.ForeignKey(User, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+")
    token_label = models.CharField(max_length=100, default="")
    verb = models.CharField(max_length=40)
    subject = models.UUIDField(null=True)
    detail = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["actor", "id"], name="audit_by_actor")]


class Unsealed(TenantModel):
    """An audit row that waits for its place in the log. Ids are not in commit order, so no last id could tell."""

    pk = models.CompositePrimaryKey("organization_id", "event")
    event = models.UUIDField()


class StoredReply(TenantModel):
    """The answer to a write that carried an Idempotency-Key, sealed with a key that only its token yields."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    key_digest = models.CharField(max_length=64, unique=True)
    request_digest = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField()
    # Emptied when something that it mentions is erased.
    sealed_body = models.BinaryField(null=True)
    mentions = ArrayField(models.UUIDField())
    created_at = models.DateTimeField(default=timezone.now, db_index=True)


class Wallet(TenantModel):
    """A user with no row has an empty wallet. The row is what spenders lock: see `accounts.wallets`."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    funded = models.DecimalField(max_digits=DIGITS, decimal_places=PLACES, default=ZERO)
    spent = models.DecimalField(max_digits=DIGITS, decimal_places=PLACES, default=ZERO)
    # The most that `spent` may reach. With none, the funds are the limit.
    cap = models.DecimalField(max_digits=DIGITS, decimal_places=PLACES, null=True)

    class Meta:
        constraints = [models.CheckConstraint(name="no_debt", condition=models.Q(spent__lte=models.F("funded")))]


class WalletEntry(Record):
    """A line of a statement, with the wallet's totals after it."""

    append_only = True

    user = models.ForeignKey(User, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    purpose = models.CharField(max_length=40)
    # Negative for what leaves the wallet.
    amount = models.DecimalField(max_digits=DIGITS, decimal_places=PLACES)
    balance = models.DecimalField(max_digits=DIGITS, decimal_places=PLACES)
    spent = models.DecimalField(max_digits=DIGITS, decimal_places=PLACES)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["user", "id"], name="statement")]


class Hold(Record):
    """Money set aside for work that runs outside a transaction. It lapses, in case its process dies."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    amount = models.DecimalField(max_digits=DIGITS, decimal_places=PLACES)
    expires_at = models.DateTimeField()
