"""The limits of an import."""
