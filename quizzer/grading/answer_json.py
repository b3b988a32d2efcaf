"""The JSON of an answers file: reading it, and finding a place in it."""

import json
import re
from decimal import Decimal
from typing import Any

from quizzer.common.errors import UserError
from quizzer.common.language import say

MAX_NESTING = 20
MAX_VALUES = 2_000_000

JsonPath = tuple[int | str, ...]

# LaTeX pasted without doubling its backslashes. JSON would read \frac as a form feed and "rac".
_LONE_BACKSLASH = re.compile(
    r"""\\\\|(\\)(?=[^"/bfnrtu]|u(?![0-9a-fA-F]{4})|[bf][a-z]|r(?:ight|ho|[vV]ert|angle|brace|brack|m\b)"""
    r"""|t(?:heta|imes|ext|anh?|op|frac|au|ilde|o\b)|n(?:abla|eq\b))"""
)
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[][{},]|[^][{},:"\s]+', re.DOTALL)


class Fields(dict[str, Any]):
    """A JSON object that remembers the names it had twice with different values."""

    repeated: tuple[str, ...] = ()


def _fields(pairs: list[tuple[str, Any]]) -> Fields:
    fields = Fields(pairs)
    if len(fields) < len(pairs):
        fields.repeated = tuple(name for name, value in pairs if fields[name] != value)
    return fields


def _advice(text: str, position: int) -> str:
    here, before = text[position : position + 1], text[max(0, position - 200) : position].rstrip()
    if here and here in "“”‘’'，：｛｝［］【】":
        return say(
            f'JSON needs plain " , : and brackets, not {here}.',
            f'JSON 只接受半角的 " , : 和括号，不能用 {here}。',
        )
    if not text.strip():
        return say("The file is empty.", "文件是空的。")
    if here in ("/", "#") and before[-1:] in ("", ",", "{", "[", "}", "]", '"'):
        return say("JSON allows no comments; remove this one.", "JSON 不允许注释，请删去。")
    if here in ("]", "}") and before.endswith(","):
        return say("Remove the comma before the closing bracket.", "请删去右括号前多余的逗号。")
    if not text[position:].strip() or (here == '"' and '"' not in text[position + 1 :]):
        return say(
            "The file ends too soon; a bracket or quote is not closed.", "文件提前结束，有括号或引号未闭合。"
        )
    return say(
        'Check the commas, and put each answer in quotes, as in "3/4".',
        '请检查逗号，并给每个答案加上引号，例如 "3/4"。',
    )


def unfenced(text: str) -> str:
    """Without the code fence that comes with text copied from a chat or a page. Lines keep their numbers."""
    return _FENCE.sub("", text) if text.lstrip().startswith("```") else text


def _with_backslashes(text: str) -> str:
    return _LONE_BACKSLASH.sub(lambda match: "\\\\", text)


def parse_json(text: str) -> Any:
    """Numbers come as `Decimal`, so that they keep the digits that were typed."""
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        message = say(
            f"The file has over {MAX_VALUES:,} values. Split it.",
            f"文件中的值超过 {MAX_VALUES:,} 个，请拆分。",
        )
        raise BrokenJson(message, 1)
    text = _with_backslashes(unfenced(text))
    try:
        return json.loads(
            text,
            parse_float=Decimal,
            parse_int=Decimal,
            parse_constant=str,
            object_pairs_hook=_fields,
            strict=False,
        )
    except json.JSONDecodeError as error:
        where = say(
            f"This is not valid JSON at line {error.lineno}, column {error.colno}. ",
            f"第 {error.lineno} 行第 {error.colno} 列不是合法的 JSON。",
        )
        raise BrokenJson(where + _advice(text, error.pos), error.lineno) from error
    except (RecursionError, ArithmeticError) as error:
        message = say(
            "The file nests too deeply, or has a number that is too large.", "文件嵌套过深，或含有过大的数。"
        )
        raise BrokenJson(message, 1) from error


class BrokenJson(UserError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def lines_of(text: str, paths: set[JsonPath]) -> dict[JsonPath, int]:
    """The line on which each of these values begins, in valid JSON. Names are in lower case."""
    found: dict[JsonPath, int] = {}
    path: list[int | str | None] = []  # None while an object's next name is awaited.
    line, counted = 1, 0
    longest = max(map(len, paths), default=0)
    text = unfenced(text)
    for token in _TOKEN.finditer(text):
        symbol = token[0]
        if symbol in ("]", "}"):
            path.pop()
        elif symbol == ",":
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
        elif path and path[-1] is None:
            path[-1] = symbol.strip('"').strip().lower()
        else:
            if len(path) <= longest and (here := tuple(step for step in path if step is not None)) in paths:
                line, counted = line + text.count("\n", counted, token.start()), token.start()
                found[here] = line
            if symbol in ("[", "{"):
                path.append(0 if symbol == "[" else None)
    return found
