"""Scoped notes: reviewed guidance in exact words. Every verb that changes guidance needs `approve`."""
