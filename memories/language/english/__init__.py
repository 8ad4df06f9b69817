"""What the text analysis knows of English: word lists, and a dictionary made from WordNet and SCOWL."""
