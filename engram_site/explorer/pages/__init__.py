"""One module to a topic, each with a list `PARTS` of its URL patterns, navigation entries and panels."""
