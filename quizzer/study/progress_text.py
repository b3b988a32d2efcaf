"""A student's progress as Markdown."""

from quizzer.bank import Bank
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape, table
from quizzer.render.figure import Figure, Series, figure_block
from quizzer.render.question import paragraphs
from quizzer.study.policy import READY
from quizzer.study.progress import TREND_WINDOW, Progress, Recurring, Step
from quizzer.study.readiness import Mastery
from quizzer.study.wording import SEPARATOR, command, exam_day, percent, topic_title

BAR_CELLS = 8
MISTAKES_SHOWN = 5

_STATUSES = {
    "unseen": ("unseen", "未练"),
    "weak": ("weak", "薄弱"),
    "learning": ("learning", "渐熟"),
    "ready": ("ready", "已掌握"),
}


def progress_text(bank: Bank, progress: Progress) -> str:
    count = progress.attempts
    header = [say("Topic", "主题"), say("Mastery", "掌握程度"), say("Status", "状态"), say("Tried", "已练")]
    return paragraphs(
        say(
            f"# Progress · {count:,} attempt{'' if count == 1 else 's'}", f"# 学习进度 · 已作答 {count:,} 次"
        ),
        forecast_text(progress),
        table(header, [[topic_title(bank, topic), *_cells(one)] for topic, one in progress.topics.items()]),
        trend_text(progress),
        _mistakes(bank, progress.mistakes),
        say("## Next", "## 下一步"),
        "\n".join(f"- {_step(bank, step)}" for step in progress.next),
    )


def status_name(status: str) -> str:
    return say(*_STATUSES[status])


def _cells(mastery: Mastery) -> list[str]:
    bar = "–"
    if mastery.chance is not None:
        filled = round(BAR_CELLS * mastery.chance)
        bar = "█" * filled + "░" * (BAR_CELLS - filled) + "\u00a0" + percent(mastery.chance)
    return [bar, status_name(mastery.status), f"{mastery.tried}/{mastery.questions}"]


def forecast_text(progress: Progress) -> str:
    day = progress.exam and exam_day(progress.exam, progress.today)
    exam = say(f"Exam: {day}.", f"考试：{day}。") if day else ""
    if progress.forecast is None:
        none = say("No forecast yet: it starts with your first answer.", "暂无预测：答完第一题后即可给出。")
        return paragraphs(exam, none)
    score, low, high = map(percent, (progress.forecast.score, progress.forecast.low, progress.forecast.high))
    text = say(
        f"**Forecast exam score: {score}**, likely between {low} and {high}",
        f"**预测考试得分：{score}**，很可能在 {low} 到 {high} 之间",
    )
    text += say(", if you stopped practising now.", "（假设从现在起不再练习）。")
    if unseen := sum(progress.topics[topic].status == "unseen" for topic in progress.in_exam):
        text += say(
            f" This is rough, with {unseen} of {len(progress.in_exam)} topics unseen.",
            f"{len(progress.in_exam)} 个主题中还有 {unseen} 个没练过，所以只是粗略估计。",
        )
    return paragraphs(exam, text)


def trend_text(progress: Progress) -> str:
    """A plot once there are answers enough to show a trend, and until then the answers themselves."""
    heading, count = say("## Trend", "## 趋势"), len(progress.trend)
    if count < 2:
        return ""
    if count < TREND_WINDOW:
        marks = " ".join("✓" if score == 1 else "◐" if score else "✗" for score in progress.latest)
        said = say(
            f"So far: {marks}  \nA plot appears after {TREND_WINDOW} answers.",
            f"目前的作答：{marks}  \n答满 {TREND_WINDOW} 题后显示趋势图。",
        )
        return paragraphs(heading, said)
    first = TREND_WINDOW // 2  # A mean of fewer answers than this only swings.
    means = [100 * mean for mean in progress.trend[first - 1 :]]
    figure = Figure(
        [
            Series("line", list(range(first, count + 1)), means),
            Series("line", [first, count], [100 * READY] * 2, say("ready", "掌握线"), dashed=True),
        ],
        x=say(f"Your last {count} answers", f"最近 {count} 次作答"),
        y=say(f"Score (%), mean of {TREND_WINDOW}", f"得分率（%），{TREND_WINDOW} 次滑动平均"),
    )
    return paragraphs(heading, figure_block(figure))


def _mistakes(bank: Bank, mistakes: list[Recurring]) -> str:
    lines = []
    for mistake in mistakes[:MISTAKES_SHOWN]:
        where = SEPARATOR.join(
            one.title(current_language()) for one in bank.questions(mistake.questions[:3], [])
        )
        name = escape(mistake.name)
        lines.append(
            say(f"- **{name}** ×{mistake.times}, in {where}", f"- **{name}** ×{mistake.times}，见于{where}")
        )
    return paragraphs(say("## Recurring mistakes", "## 反复出现的错误"), "\n".join(lines)) if lines else ""


def _step(bank: Bank, step: Step) -> str:
    topics, count = SEPARATOR.join(topic_title(bank, topic) for topic in step.topics), len(step.topics)
    if step.kind == "weak":
        learn, practise = command("learn", *step.topics), command("practice", *step.topics)
        return say(
            f"Work on your weakest topic, {topics}:  \n  {learn}  \n  {practise}",
            f"补强最薄弱的主题“{topics}”：  \n  {learn}  \n  {practise}",
        )
    if step.kind == "today" and not topics:
        return say("Keep up the mixed practice: `quizzer practice`", "继续综合练习：`quizzer practice`")
    return {
        "resume": say("Finish your mock exam: `quizzer mock`", "完成未交卷的模拟考试：`quizzer mock`"),
        "today": say(
            "Do today's part of your plan: `quizzer practice`", "完成今天的计划：`quizzer practice`"
        ),
        "mistakes": say(
            "Drill those mistakes: `quizzer practice --mistakes`",
            "专练这些错误：`quizzer practice --mistakes`",
        ),
        "unseen": say(
            f"Meet the {count} unseen topic{'' if count == 1 else 's'}: `quizzer practice`",
            f"开始练 {count} 个没练过的主题：`quizzer practice`",
        ),
        "practise": say("Keep going: `quizzer practice`", "继续练习：`quizzer practice`"),
        "mock": say("Test yourself against the clock: `quizzer mock`", "限时自测：`quizzer mock`"),
        "plan": say(
            "Set your exam date: `quizzer plan --exam DATE --minutes 30`",
            "设定考试日期：`quizzer plan --exam 日期 --minutes 30`",
        ),
    }[step.kind]
