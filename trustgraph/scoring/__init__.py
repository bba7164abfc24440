"""Evidence to opinions and decisions."""
