"""How a team's server limits its callers and signs people in."""
