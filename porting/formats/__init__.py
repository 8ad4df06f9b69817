"""One module to a format. Each has a `NAME`, `recognize(file)`, and `read(file)`, which yields records."""
