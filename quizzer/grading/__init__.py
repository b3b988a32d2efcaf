"""A variant and its answers to marks, and marks to the store."""
