"""Access cases, one file to a topic.

Each file has `CASES`. It may also have `furnish(scene)`, which adds marked things that every case is then scanned for.
"""
