"""A team's server on this machine: PostgreSQL, Redis, two web processes, two workers, beat and a proxy."""
