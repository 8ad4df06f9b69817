"""The vault's stores and policies."""
