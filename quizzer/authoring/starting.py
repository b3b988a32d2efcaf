"""Starting a bank, and starting a question in one."""

import re
from importlib.resources import files
from pathlib import Path

from quizzer.authoring.folder import folded, is_portable, locate
from quizzer.bank import Bank
from quizzer.bank.catalogue import MAX_FOLDER_DEPTH, bundled_folder, is_ignored, is_sheet, scan
from quizzer.bank.layout import read_layout
from quizzer.common.errors import UserError
from quizzer.common.language import current_language, say

KINDS = ("number", "vector", "matrix", "steps", "choice", "formula", "derivation")

EXAMPLE = "example/error-rate"


def starter(kind: str) -> dict[str, str]:
    """A working question of this kind, in the current language."""
    source = files("quizzer.authoring").joinpath(f"starters/{kind}.{current_language()}.md")
    return {".md": source.read_text(encoding="utf-8")}


def copy_of(name: str, own: list[Path]) -> dict[str, str]:
    bank, question_id = locate(name, own)
    return dict(bank.find(question_id).files)


def _with_front_matter(source: str, exam_only: bool) -> str:
    """Tagged as asked, and without `formerly`, by which a copy would claim its original's progress."""
    layout = read_layout(source, "", [])
    fields = {name: block.text.strip(",") for name, block in layout.front.items() if name != "formerly"}
    if exam_only and "exam-only" not in fields.get("tags", ""):
        fields["tags"] = f"{fields.get('tags', '').strip('[]')}, exam-only".strip(", ")
    body = re.split(r"(?m)^[ \t]*---[ \t]*\n", source, maxsplit=2)[-1] if layout.front else source
    lines = "".join(f"{name}: {value}\n" for name, value in fields.items())
    return f"---\n{lines}---\n{body}" if fields else body


def _checked_id(typed: str) -> str:
    question_id = typed.strip().replace("\\", "/").removesuffix(".md")
    names = question_id.split("/")
    sound = all(is_portable(name) and not is_ignored(f"{name}.md") and "." not in name for name in names)
    if not sound or is_sheet(question_id) or len(names) > MAX_FOLDER_DEPTH + 1:
        raise UserError(
            say(
                f"{typed[:100]!r} cannot be an id. Write it as topic/name, such as trees/depth.",
                f"{typed[:100]!r} 不能用作题号。请写成 主题/名称，例如 trees/depth。",
            )
        )
    return question_id


def new_question(folder: Path, typed_id: str, sources: dict[str, str], exam_only: bool = False) -> list[Path]:
    """Write the question's files, the original first. Nothing is ever overwritten."""
    question_id = _checked_id(typed_id)
    for bank in (folder, bundled_folder()):
        for taken, entry in scan(bank).items() if bank.is_dir() else ():
            if folded(taken) == folded(question_id):
                raise UserError(
                    say(
                        f"{taken} already exists, in {entry.root}. Choose another id.",
                        f"{entry.root} 中已有 {taken}，请另选题号。",
                    )
                )
    paths: list[Path] = []
    for suffix in sorted(sources, key=len):
        path = folder / (question_id + suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(sources[suffix] if paths else _with_front_matter(sources[suffix], exam_only))
        paths.append(path)
    return paths


def _readme(name: str) -> str:
    about = say(
        "A quizzer question bank: each question is one file, `topic/name.md`. In this folder:",
        "这是一个 quizzer 题库：每道题是一个文件，即 `主题/名称.md`。在本文件夹中可运行：",
    )
    commands = [f"preview {EXAMPLE} --watch", "bank new topic/name --kind choice", "bank check", "bank pack"]
    return f"# {name}\n\n{about}\n\n```\n" + "".join(f"quizzer {one}\n" for one in commands) + "```\n"


def init_bank(folder: Path) -> None:
    if folder.is_dir() and Bank([folder]).ids:
        raise UserError(
            say(
                f"{folder} already holds Markdown files. "
                "Choose a new folder, or add to it with `quizzer bank new`.",
                f"{folder} 中已有 Markdown 文件。请另选文件夹，或用 `quizzer bank new` 向其中添加题目。",
            )
        )
    new_question(folder, EXAMPLE, starter("number"))
    if not (readme := folder / "README.md").exists():
        readme.write_text(_readme(folder.resolve().name), encoding="utf-8")
