"""What a file does not say for itself, and must be inferred and checked against its data."""
