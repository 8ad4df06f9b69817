"""Every verb through every way in."""
