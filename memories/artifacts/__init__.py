"""Articles and documents: exact bytes in versions, mined into memories that cite their place."""
