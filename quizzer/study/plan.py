"""What a student has set: the exam's day and topics, and the time that they have."""

from dataclasses import dataclass
from datetime import date, datetime, time

EXAM_TIME = time(9)


@dataclass(frozen=True)
class Plan:
    exam: date
    minutes: int  # a day
    names: list[str]  # The topics and questions in the exam. None named means the whole bank.
    # These two are noted when the plan is made, so that following it opens no question.
    pace: dict[str, float]  # minutes a question, by topic
    left_out: list[str]  # broken and exam-only questions

    def starts(self, now: datetime) -> datetime:
        return max(now, datetime.combine(self.exam, EXAM_TIME, now.tzinfo))
