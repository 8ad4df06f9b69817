"""How the operator names stores. The settings import this, so it imports nothing heavy."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import parse_qsl, unquote

_HOST = r"https?://(?:\[[\w:]+\]|[\w.-]+)(?::\d{1,5})?"
# Not `urlsplit`: a secret key often holds a slash, and is pasted as it is.
_S3 = re.compile(r"s3://(?:([^:@]+):([^@]+)@)?([\w.-]+)(/[\w./-]*)?(?:\?(\S*))?", re.IGNORECASE)
_IPFS = re.compile(rf"ipfs\+({_HOST})(/[\w./-]*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    # Without credentials, for logs.
    label: str
    backend: str
    options: Mapping[str, str] = field(compare=False, repr=False)
    # Whoever knows a file's hash can fetch it from here, so all that goes there is encrypted.
    is_public: bool = False


def parse_addresses(setting: str, default: Path) -> list[Address]:
    """Raises ValueError with a message that quotes no credential."""
    addresses = []
    for number, part in enumerate(filter(None, map(str.strip, re.split("[,\n]", setting))), 1):
        try:
            address = _parse(part)
        except ValueError as error:
            raise ValueError(f"store {number} {error}") from None
        if address in addresses:
            raise ValueError(f"store {number} is listed twice, and would be one replica counted as two.")
        addresses.append(address)
    return addresses or [folder(default)]


def folder(path: Path) -> Address:
    return Address(str(path), "vault.stores.folder.FolderStorage", {"location": str(path)})


def _parse(text: str) -> Address:
    if match := _S3.fullmatch(text):
        return _s3(*match.groups(""))
    if match := _IPFS.fullmatch(text):
        url, root = match[1].lower(), (match[2] or "").rstrip("/") or "/engram"
        return Address(f"ipfs+{url}{root}", "vault.stores.ipfs.IpfsStorage", {"url": url, "root": root}, is_public=True)
    if text.startswith(("/", "~/")):
        return folder(Path(text).expanduser().resolve())
    raise ValueError("is none of /a/full/path, s3://KEY:SECRET@bucket/prefix and ipfs+http://127.0.0.1:5001.")


def _s3(key: str, secret: str, bucket: str, prefix: str, query: str) -> Address:
    given = dict(parse_qsl(query, keep_blank_values=True))
    endpoint = given.get("endpoint", "").rstrip("/")
    if given.keys() - {"endpoint", "region"} or ("endpoint" in given and not re.fullmatch(_HOST, endpoint)):
        raise ValueError("may have only ?endpoint=https://host:port and &region=name after its bucket.")
    if not find_spec("boto3"):
        raise ValueError('needs the s3 extra: pip install ".[s3]"')
    options = {
        "access_key": unquote(key),
        "secret_key": unquote(secret),
        "bucket_name": bucket,
        "location": prefix.strip("/"),
        "endpoint_url": endpoint,
        "region_name": given.get("region", ""),
    }
    label = f"s3://{bucket}/{options['location']} {endpoint}".strip()
    return Address(label, "vault.stores.s3.BucketStorage", {name: value for name, value in options.items() if value})
