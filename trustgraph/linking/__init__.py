"""Text to entities: a dictionary from the store, and context to choose among its candidates."""
