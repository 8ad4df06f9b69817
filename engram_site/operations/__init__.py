"""Rate limits and metrics: what the processes of an installation count, and how they share it."""
