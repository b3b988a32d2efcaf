"""Writing files that hold keys or marks: whole, private, and never over another by surprise."""

import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from quizzer.common.errors import UserError
from quizzer.common.language import say

LONGEST_STEM = 40


def file_stem(text: str) -> str:
    """Only the letters and digits of any script, so that no text can name another folder or a device."""
    return "_".join(re.findall(r"[\w-]+", text))[:LONGEST_STEM]


def refuse_overwriting(paths: Iterable[Path]) -> None:
    for path in filter(Path.exists, paths):
        raise UserError(
            say(
                f"{path} exists already, so nothing was written. Add --replace, or choose another --out.",
                f"{path} 已存在，未写入任何文件。请加上 --replace，或用 --out 另选位置。",
            )
        )


def save(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():
        raise UserError(say(f"{path} is not an ordinary file.", f"{path} 不是普通文件。"))
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # Built beside its place and moved there whole, so that a kill never leaves half a file.
    with TemporaryDirectory(dir=path.parent, prefix=".quizzer-") as scratch:
        draft = Path(scratch, "draft")
        draft.touch(mode=0o600)
        draft.write_bytes(data)
        draft.replace(path)
