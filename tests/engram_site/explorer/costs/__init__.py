"""Committed query counts, one file to a topic.

`QUERIES` gives each URL's count for Ana. `grow(ana, bo, n)` adds a row to each of those pages, which must cost no more
for it. What the first `grow` returns fills `{}` in a URL. "htmx " before a URL asks for the fragment.
"""
