"""Engram beside other memory systems. Each peer runs from an environment of its own, and is no dependency."""
