"""Markdown with maths and figures to the terminal, HTML and Typst."""
