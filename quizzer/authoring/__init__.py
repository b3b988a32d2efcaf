"""Start, check and pack a question bank."""
