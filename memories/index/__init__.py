"""What recall searches. Everything here is derived from the memories, and can be rebuilt."""
