"""Text to entities."""
