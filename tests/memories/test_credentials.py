import pytest

from memories.credentials import mask_credentials

KEY_BLOCK = "-----BEGIN RSA PRIVATE KEY-----\nMIIEow\nIBAAKC\n-----END RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("use {} for S3", "AKIA" + "Q7" * 8),
        ("token {}.", "ghp_" + "a1" * 18),
        ("stripe: {}", "sk_live_" + "b2" * 20),
        ("{} is the key", "sk-ant-api03-" + "c3" * 20),
        ("postgres://app:{}@db/shop", "hunter2"),
        ("export DB_PASSWORD={}", "correcthorse"),
        ("the password for staging is {}, ok?", "hunter2x9"),
        ('"api_key": "{}"', "f00dfeed1234"),
        ("Authorization: Bearer {}", "abc123" * 5),
        ("jwt {} expired", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl"),
        ("here:\n{}\nthanks", KEY_BLOCK),
        ("word " * 398 + "{} word", "AKIA" + "Q7" * 8),
    ],
    ids=lambda value: value[:20],
)
def test_a_credential_is_masked_whole(template, secret):
    assert mask_credentials(template.format(secret)) == template.format("[masked]")


@pytest.mark.parametrize(
    "text",
    [
        "The password is rotated monthly.",
        "The token budget is 2000.",
        "Set PASSWORD=$DB_PASSWORD in the APPLICATION config.",
        "Commit 3f2a9c1d4e5b6a7f8091a2b3c4d5e6f708192a3b fixed it on 8.8.8.8.",
        "We use basic authentication-middleware here.",
    ],
)
def test_talk_about_credentials_is_left_alone(text):
    assert mask_credentials(text) == text
