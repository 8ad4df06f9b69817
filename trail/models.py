"""Each organization's audit trail is sealed into a log of its own."""

from django.db import models

from accounts.tenancy import TenantModel


class Leaf(TenantModel):
    append_only = True

    pk = models.CompositePrimaryKey("organization_id", "position")
    position = models.BigIntegerField()
    # No foreign key: a leaf must outlast the removal that it is to reveal.
    event = models.UUIDField(unique=True)
    # Its own hash, then that of each full subtree that ends in it. These are the whole tree, at two hashes a leaf.
    hashes = models.BinaryField()


class Checkpoint(TenantModel):
    append_only = True

    pk = models.CompositePrimaryKey("organization_id", "size")
    size = models.BigIntegerField()
    root = models.BinaryField()
    at = models.DateTimeField()
    signer = models.CharField(max_length=56)
    signature = models.BinaryField()


class Anchor(TenantModel):
    """A transaction that carries the digest of the checkpoint of this size."""

    pk = models.CompositePrimaryKey("organization_id", "size")
    size = models.BigIntegerField()
    chain_id = models.BigIntegerField()
    transaction = models.CharField(max_length=66)
    # Null until the transaction is confirmed.
    block = models.BigIntegerField(null=True)
