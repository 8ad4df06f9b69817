"""One reader to a format. None imports Django, so that they start quickly in a process of their own."""
