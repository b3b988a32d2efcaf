"""Typed text to a verdict against one key."""
