"""The user's machine: its credentials, repositories and coding tools. Nothing here imports Django."""
