from functools import cached_property
from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from django.core.files import File
from storages.backends.s3 import S3Storage


class BucketStorage(S3Storage):  # type: ignore[misc]
    """django-storages' backend, made to stream: left alone, it holds a whole download in memory."""

    def __init__(self, **options: str) -> None:
        client = Config(
            connect_timeout=3,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 2},
            # The vault checks its own hashes, and not every compatible server knows Amazon's.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        if "access_key" in options:
            options["security_token"] = ""  # One in the environment belongs to another key.
        # With threads, ten parts wait in memory.
        super().__init__(client_config=client, transfer_config=TransferConfig(use_threads=False), **options)

    @cached_property
    def connection(self) -> Any:
        # One for all threads, as the bucket already is. Each would load its own description of the service.
        return super().connection

    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        client = self.connection.meta.client
        try:
            return File(client.get_object(Bucket=self.bucket_name, Key=self._normalize_name(name))["Body"], name)
        except client.exceptions.NoSuchKey:
            raise FileNotFoundError(name) from None
