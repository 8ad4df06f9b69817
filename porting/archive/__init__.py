"""A user's own data as a file: the archive, which imports again without loss, and plain YAML."""
