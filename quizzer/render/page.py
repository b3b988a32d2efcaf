"""A whole HTML page that needs no other file."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files

from quizzer.common.markdown import printable


@cache
def stylesheet(name: str = "markdown.css") -> str:
    """`markdown.css` styles rendered Markdown on any page; `page.css` is the rest of an offline page."""
    return files("quizzer.render").joinpath(name).read_text(encoding="utf-8")


def to_page(title: str, body_html: str, language: str, script: str = "", style: str = "") -> str:
    """`title` is plain text. The page's policy lets only this script and these styles run."""
    style = stylesheet("page.css") + stylesheet() + style
    # Data in the script's strings must not end the element, or open a comment that hides its end.
    script = re.sub(r"<(?=/script|!--)", r"\\x3C", script.replace("\r\n", "\n"), flags=re.IGNORECASE)
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_digest(style)}"
    element = f"<script>{script}</script>" if script else ""
    tag = "zh-Hans" if language == "zh" else escape(language)
    if script:
        policy += f"; script-src {_digest(script)}"
    return f"""<!doctype html>
<html lang="{tag}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(printable(title))}</title>
<style>{style}</style>
</head>
<body>
<main class="markdown">
{body_html}
</main>
{element}
</body>
</html>
"""


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
