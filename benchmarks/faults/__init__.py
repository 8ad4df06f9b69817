"""Kills the parts of a cluster under load, and then compares what it holds with what it acknowledged."""
