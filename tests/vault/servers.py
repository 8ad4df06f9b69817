"""A real S3-compatible server (Garage) and a real IPFS node (Kubo), on loopback and with no peers."""

import json
import os
import secrets
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest

from tests.engram_site.core.installation import eventually

KEY, SECRET = f"GK{secrets.token_hex(12)}", secrets.token_hex(32)

_GARAGE = """
metadata_dir = "{folder}/meta"
data_dir = "{folder}/data"
db_engine = "sqlite"
replication_factor = 1
compression_level = "none"
rpc_bind_addr = "127.0.0.1:{rpc}"
rpc_public_addr = "127.0.0.1:{rpc}"
rpc_secret = "{secret}"
[s3_api]
s3_region = "test"
api_bind_addr = "127.0.0.1:{s3}"
[admin]
api_bind_addr = "127.0.0.1:{admin}"
admin_token = "{secret}"
"""


@contextmanager
def garage(folder):
    """Yields the endpoint of a server with the bucket `vault`."""
    rpc, s3, admin = _free_ports(3)
    (folder / "garage.toml").write_text(_GARAGE.format(folder=folder, rpc=rpc, s3=s3, admin=admin, secret=SECRET))
    api = httpx.Client(
        base_url=f"http://127.0.0.1:{admin}/v2/", headers={"Authorization": f"Bearer {SECRET}"}, trust_env=False
    )

    def ask(call, **body):
        return api.request("POST" if body else "GET", call, json=body or None).raise_for_status().json()

    with api, _running([_program("garage"), "-c", folder / "garage.toml", "server"], folder, {}, admin, s3):
        [node] = ask("GetClusterStatus")["nodes"]
        ask("UpdateClusterLayout", roles=[{"id": node["id"], "zone": "here", "capacity": 10**10, "tags": []}])
        ask("ApplyClusterLayout", version=1)
        ask("ImportKey", accessKeyId=KEY, secretAccessKey=SECRET)
        bucket = ask("CreateBucket", globalAlias="vault")["id"]
        ask("AllowBucketKey", bucketId=bucket, accessKeyId=KEY, permissions={"read": True, "write": True})
        yield f"http://127.0.0.1:{s3}"


@contextmanager
def kubo(folder):
    """Yields the URL of its API. Its blocks are files under `folder`/blocks."""
    ipfs, [port] = _program("ipfs"), _free_ports(1)
    environment = {"IPFS_PATH": str(folder), "IPFS_TELEMETRY": "off", "HOME": str(folder)}
    subprocess.run([ipfs, "init", "--profile=test,autoconf-off"], env=environment, check=True, capture_output=True)
    config = json.loads((folder / "config").read_text())
    config["Addresses"] |= {"API": f"/ip4/127.0.0.1/tcp/{port}", "Gateway": [], "Swarm": []}
    config["Routing"]["Type"] = "none"
    assert not (config["Bootstrap"] or config["Discovery"]["MDNS"]["Enabled"] or config["AutoConf"]["Enabled"])
    (folder / "config").write_text(json.dumps(config))
    with _running([ipfs, "daemon", "--offline"], folder, environment, port):
        yield f"http://127.0.0.1:{port}"


def _program(name):
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This needs `{name}` on PATH: see docs/vault.md.")
    return path


def _free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def _running(command, folder, environment, *ports):
    def listens(port):
        assert server.poll() is None, (folder / "log").read_text()
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return True

    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        eventually(lambda: all(map(listens, ports)))
        yield
    finally:
        server.kill()
        server.wait()
