from drf_spectacular.generators import SchemaGenerator


def test_the_schema_is_made_once_however_often_it_is_asked_for(client, db, monkeypatch):
    first = client.get("/api/v1/schema")
    monkeypatch.delattr(SchemaGenerator, "get_schema")

    assert client.get("/api/v1/schema?version=2").content == first.content
    assert list(first.json()["paths"]["/api/v1/export"]["get"]["responses"]["200"]["content"]) == ["*/*"]


def test_classes_that_share_a_name_are_each_described_as_themselves(client, db):
    components = client.get("/api/v1/schema").json()["components"]["schemas"]

    def described(reply, field):
        reference = components[reply]["properties"][field]
        return components[reference.get("items", reference)["$ref"].rpartition("/")[2]]

    assert described("Source", "status")["enum"] == ["pending", "ready", "failed"]
    assert described("Memory", "status")["enum"] == ["active", "dormant", "retired"]
    assert described("History", "versions") != described("ArtifactInFull", "versions")
