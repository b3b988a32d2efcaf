"""An exam's statistics as Markdown, as a page with plots, and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape, table
from quizzer.exams.doubts import Doubt
from quizzer.exams.measures import BINS, Distribution
from quizzer.exams.stats import PartStats, QuestionStats, Stats
from quizzer.grading.marks import json_score, score_text
from quizzer.render.figure import MAX_MARKS, Figure, Series, figure_block
from quizzer.render.html import to_html
from quizzer.render.page import to_page
from quizzer.render.question import paragraphs
from quizzer.render.terminal import to_line

FEW_STUDENTS = 30
MISTAKES_IN_BRIEF = 15

_RIVALS = {
    "mistake": ("gave the mistake {}", "给出了错误 {}"),
    "option": ("picked the option {}", "选了选项 {}"),
    "omitted": ("left out the option {}", "没有选选项 {}"),
    "nearly": ("came just outside the tolerance", "的答案刚好超出容差"),
    "multiple": ("gave about {} times the key", "的答案约为标准答案的 {} 倍"),
    "same": ("gave {}", "的答案是 {}"),
    "any": ("gave another answer", "给出了其他答案"),
}


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:z.2f}"


def _where(one: QuestionStats, part: PartStats) -> str:
    return escape(one.question.id + (f" [{part.name}]" if len(one.parts) > 1 else ""))


def doubt_text(doubt: Doubt) -> str:
    """As Markdown."""
    if doubt.reason == "few":
        return say(
            f"The key matches {doubt.right} of {doubt.answered} readable answers.",
            f"{doubt.answered} 份可识别的作答中，与标准答案一致的有 {doubt.right} 份。",
        )
    did = say(*_RIVALS[doubt.rival.kind]).format(f"**{escape(doubt.rival.name)}**")
    counts = say(
        f"{doubt.gave} of {doubt.answered} {did}, and {doubt.right} gave the key.",
        f"{doubt.answered} 人中有 {doubt.gave} 人{did}，{doubt.right} 人与标准答案一致。",
    )
    stronger = say(
        " Those who disagree did better on the other questions.", "不一致的学生在其他题上得分更高。"
    )
    return counts + (stronger if doubt.reason == "strongest" else "")


def _doubts(stats: Stats) -> str:
    lines = [
        f"- **{_where(one, part)}**{say(': ', '：')}{doubt_text(part.doubt)}"
        for one in stats.questions
        for part in one.parts
        if part.doubt
    ]
    name = stats.exam.name
    advice = say(
        f"See the answers with `quizzer exam review {name}`; mend a key with `quizzer exam regrade {name}`.",
        f"可用 `quizzer exam review {name}` 查看作答，用 `quizzer exam regrade {name}` 更正答案。",
    )
    body = ("\n".join(lines), advice) if lines else (say("No key looks wrong.", "未发现可疑的答案。"),)
    return paragraphs(say("## Keys to check", "## 需要核对的答案"), *body)


def _scores(scores: Distribution) -> str:
    header = say(
        "Mean|SD|Lowest|Lower quartile|Median|Upper quartile|Highest",
        "平均分|标准差|最低分|下四分位数|中位数|上四分位数|最高分",
    )
    summary = [_number(value) for name, value in asdict(scores).items() if name != "bins"]
    bars = Series("bars", [(tenth + 0.5) * 100 / BINS for tenth in range(BINS)], scores.bins)
    histogram = Figure([bars], say("Score (%)", "得分率（%）"), say("Students", "人数"))
    return paragraphs(table(header.split("|"), [summary]), figure_block(histogram))


def _reliability(stats: Stats) -> str:
    if stats.alpha is None:
        if stats.sat < 2:
            why = say("it needs at least two students.", "至少需要两名学生。")
        elif stats.alpha_items < 2:
            why = say(
                "it needs at least two items that count for everyone.", "至少需要两道对所有人计分的题。"
            )
        else:
            why = say("everyone has the same total.", "所有人的总分相同。")
        return say("Reliability is undefined: ", "无法计算信度：") + why
    alpha, error, items = _number(stats.alpha), _number(stats.standard_error), stats.alpha_items
    return say(
        f"Reliability (Cronbach's α, {items} items) is {alpha}.",
        f"信度（克朗巴赫 α，{items} 道题）为 {alpha}。",
    ) + (
        say(" Below zero, the items do not measure one thing.", "小于零，说明各题考查的不是同一种能力。")
        if stats.standard_error is None
        else say(f" One score's standard error is {error} points.", f"单个成绩的测量标准误为 {error} 分。")
    )


def _question_row(place: int, one: QuestionStats) -> list[str]:
    remarks = {"drop": say(" (dropped)", "（已作废）"), "credit": say(" (credited)", "（全体给分）")}
    flag = " ⚑" if any(part.doubt for part in one.parts) else ""
    name = escape(one.question.id) + remarks.get(one.dropped or "", "") + flag
    items = "–".join(map(str, sorted({one.items[0], one.items[-1]})))
    return [str(place), items, name, str(one.students), _number(one.difficulty), _number(one.discrimination)]


def _questions(stats: Stats, plotted: bool) -> str:
    header = say(
        "Dot|Item|Question|Students|Difficulty|Discrimination", "图中点|题号|题目|人数|难度|区分度"
    ).split("|")
    legend = say(
        "Difficulty is the mean share of the points earned, so higher is easier. Discrimination is the"
        " correlation with the score on the other questions.",
        "难度是平均得分率，数值越大越容易。区分度是本题得分与其他题得分的相关系数。",
    )
    if any(one.discrimination is None for one in stats.questions):
        legend += say(" It is undefined (–) where either does not vary.", "两者之一没有差异时无法计算（–）。")
    rows = [_question_row(place, one) for place, one in enumerate(stats.questions, 1)]
    header, *rows = (row if plotted else row[1:] for row in (header, *rows))
    return paragraphs(say("## Questions", "## 各题表现"), table(header, rows), legend)


def _question_plot(stats: Stats) -> str:
    plotted = [
        (one.difficulty, one.discrimination, str(place))
        for place, one in enumerate(stats.questions[:MAX_MARKS], 1)
        if one.discrimination is not None
    ]
    if not plotted:
        return ""
    xs, ys, names = zip(*plotted, strict=True)
    series = [Series("line", [0, 1], [0, 0], dashed=True), Series("points", xs, ys, names=names)]
    axes = say("Difficulty (share earned)", "难度（得分率）"), say("Discrimination", "区分度")
    return figure_block(Figure(series, *axes))


def _parts(stats: Stats) -> str:
    header = say("Part|Asked|Right|Blank|Unreadable", "小题|人次|正确|未作答|无法识别").split("|")
    rows = [
        [_where(one, part), str(part.asked), *(f"{count / part.asked:.0%}" for count in counts)]
        for one in stats.questions
        for part in one.parts
        for counts in [(part.right, part.blank, part.unreadable)]
    ]
    return paragraphs(say("## Parts", "## 各小题"), table(header, rows))


def _mistakes(stats: Stats, most: int | None) -> str:
    made = [
        (count, [_where(one, part), escape(name), f"{count}/{part.asked}", f"{count / part.asked:.0%}"])
        for one in stats.questions
        for part in one.parts
        for name, count in part.mistakes.items()
    ]
    rows = [row for _, row in sorted(made, key=lambda entry: -entry[0])[:most]]
    header = say("Question|Mistake|Students|Share", "题目|错误|人数|占比").split("|")
    more = len(made) - len(rows)
    return paragraphs(
        say("## Named mistakes", "## 典型错误"),
        table(header, rows) if rows else say("Nobody made one.", "没有人犯典型错误。"),
        say(f"--out and --json list {more} more.", f"另有 {more} 项，见 --out 或 --json。") if more else "",
    )


def _sections(stats: Stats, brief: bool) -> Iterator[str]:
    total = score_text(stats.exam.points)
    yield say(
        f"{stats.sat} handed in and {stats.absent} absent. Scores are out of {total}.",
        f"{stats.sat} 人交卷，{stats.absent} 人缺考。满分 {total} 分。",
    )
    if stats.scores is None:
        yield say(
            "There are no marks yet. Run `quizzer grade` first.", "还没有成绩。请先运行 `quizzer grade`。"
        )
        return
    yield from (_scores(stats.scores), _reliability(stats))
    if stats.sat < FEW_STUDENTS:
        yield say(
            f"With under {FEW_STUDENTS} students these figures are rough, and a wrong key can go unflagged.",
            f"学生不足 {FEW_STUDENTS} 人，这些数字只是粗略估计，错误的答案也可能未被发现。",
        )
    yield from (_doubts(stats), _questions(stats, plotted=not brief))
    if not brief:
        yield from (_question_plot(stats), _parts(stats))
    yield _mistakes(stats, MISTAKES_IN_BRIEF if brief else None)


def stats_text(stats: Stats, brief: bool = False) -> str:
    """Markdown without a title. The `brief` one fits a terminal."""
    return paragraphs(*_sections(stats, brief))


def stats_page(stats: Stats) -> str:
    title = say(f"{stats.exam.title}: statistics", f"{stats.exam.title}：成绩统计")
    return to_page(title, to_html(paragraphs(f"# {escape(title)}", stats_text(stats))), current_language())


def _part_json(part: PartStats) -> dict[str, Any]:
    doubt = part.doubt
    flag = doubt and {"reason": doubt.reason, **doubt.rival._asdict(), "message": to_line(doubt_text(doubt))}
    return {
        **{name: getattr(part, name) for name in ("name", "asked", "right", "blank", "unreadable")},
        "mistakes": [
            {"name": name, "count": count, "share": count / part.asked}
            for name, count in part.mistakes.items()
        ],
        "flag": flag,
    }


def stats_json(stats: Stats) -> dict[str, Any]:
    return {
        "exam": stats.exam.name,
        "students": stats.sat,
        "absent": stats.absent,
        "max_score": json_score(stats.exam.points),
        "scores": stats.scores and asdict(stats.scores),
        "reliability": {
            "alpha": stats.alpha,
            "items": stats.alpha_items,
            "standard_error": stats.standard_error,
        },
        "questions": [
            vars(one)
            | {
                "question": one.question.id,
                "flagged": any(part.doubt for part in one.parts),
                "parts": list(map(_part_json, one.parts)),
            }
            for one in stats.questions
        ],
    }
