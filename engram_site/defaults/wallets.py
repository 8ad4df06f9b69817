"""Prices and spending caps."""
