"""A package, so that its tests share one core and one browser, and both stop when the last is done."""
