"""Turns text into vectors. Nothing here imports Django."""

import os

# Both libraries read these once, as they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
