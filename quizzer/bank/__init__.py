"""Question files to questions, and questions to drawn variants."""

from quizzer.bank.catalogue import Bank, Topic, open_bank
from quizzer.bank.faults import Fault, Place, QuestionError
from quizzer.bank.fill import fill
from quizzer.bank.parse import parse_question
from quizzer.bank.question import Part, Question, topic_of
from quizzer.bank.targets import Target
from quizzer.bank.variant import Variant, bind, draw

__all__ = [
    "Bank",
    "Fault",
    "Part",
    "Place",
    "Question",
    "QuestionError",
    "Target",
    "Topic",
    "Variant",
    "bind",
    "draw",
    "fill",
    "open_bank",
    "parse_question",
    "topic_of",
]
