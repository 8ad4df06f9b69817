"""The machine's rules, one file to a topic, each with a list called STEPS.

A step takes the run and a seeded `Random`. It picks a caller and a request, says whether the model allows that, and,
if Engram carried it out, changes the model to match.
"""
