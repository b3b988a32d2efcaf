"""quizzer plan"""

import click

from quizzer.cli import shell
from quizzer.common.language import say


@click.command(
    help=say(
        "Plan each day until the exam; practice then follows the plan. With no options, show it as it"
        " stands. Without --exam, change its minutes or topics.",
        "为考前的每一天制定计划，之后的练习按计划进行。"
        "不带选项时显示当前计划；不带 --exam 时只修改分钟数或主题。",
    ),
    epilog='\b\nquizzer plan --exam "15 Jan" --minutes 40\nquizzer plan --exam friday --minutes 90 svm',
)
@click.argument("names", metavar="[TOPIC]...", nargs=-1, shell_complete=shell.complete_topics)
@click.option(
    "--exam",
    metavar="DATE",
    help=say("Such as 2027-01-15, friday or 'in 2 weeks'.", "例如 2027-01-15、1月15日、下周五或两周后。"),
)
@click.option(
    "--minutes", type=int, metavar="N", help=say("Minutes of practice a day.", "每天练习的分钟数。")
)
@click.option("--clear", is_flag=True, help=say("Forget the plan.", "删除计划。"))
@shell.student_option
@shell.json_option
def plan(
    names: tuple[str, ...], exam: str | None, minutes: int | None, clear: bool, student: str, as_json: bool
) -> None:
    from quizzer.study.history import load_history
    from quizzer.study.plan_text import plan_json, plan_text
    from quizzer.study.planning import revise_plan, save_plan, schedule_of

    db, bank, now = shell.current_store(), shell.current_bank(), shell.now().astimezone()
    if clear:
        save_plan(db, student, None)
        if as_json:
            shell.show_json({"exam": None})
        else:
            shell.show(say("There is no plan now.", "计划已删除。"))
        return
    made = revise_plan(db, bank, student, now, exam=exam, minutes=minutes, names=names)
    schedule = schedule_of(made, bank, load_history(db, bank, student).learner, now)
    if as_json:
        shell.show_json(plan_json(made, schedule))
    else:
        shell.show(plan_text(bank, made, schedule))
