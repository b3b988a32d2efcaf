"""The JSON of the API. These classes are its documentation too."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from quizzer.exams.sitting import Phase
from quizzer.web.answers import Typed

Markdown = Annotated[str, Field(description="Markdown, with LaTeX between dollar signs.")]


class Failure(BaseModel):
    detail: str


class QuestionSummary(BaseModel):
    id: str
    topic: str
    title: Markdown
    kinds: list[str]
    languages: list[str]


class Wanted(BaseModel):
    names: list[Annotated[str, Field(max_length=200)]] = Field(
        [],
        max_length=500,
        description="Topics or questions. With none, the coach chooses.",
        examples=[["metrics"]],
    )


class AskedPart(BaseModel):
    name: str
    kind: str
    prompt: Markdown
    instruction: str
    options: dict[str, Markdown]


class MarkedPart(BaseModel):
    name: str
    verdict: Literal["correct", "follow-through", "incorrect", "invalid", "blank"]
    score: float
    max_score: float
    read_as: str
    mistake: str | None
    feedback: str


class Draw(BaseModel):
    id: str
    question: str
    title: Markdown
    text: Markdown
    marks: list[MarkedPart] = Field(description="Of the parts answered so far.")
    next_part: AskedPart | None = Field(
        description="Parts are asked in turn, since one may give away the last."
    )
    solution: Markdown | None = Field(description="Once every part is answered.")


class Answer(BaseModel):
    part: str
    answer: Typed = Field(examples=["3/4"])


class Marked(BaseModel):
    mark: MarkedPart = Field(description="`invalid` and `blank` cost nothing, and leave the part open.")
    next_part: AskedPart | None


class MarkedItem(BaseModel):
    item: int | None
    question: str
    score: float
    max_score: float
    parts: list[MarkedPart]


class MarkedPaper(BaseModel):
    student: str | None
    paper: str | None
    score: float | None = Field(description="Null for a student who was absent.")
    max_score: float
    items: list[MarkedItem]


class Problem(BaseModel):
    line: int | None
    place: str
    message: str


class Report(BaseModel):
    submissions: list[MarkedPaper]
    handed_in: list[str] = Field(description="A student's exam papers. Their marks wait for release.")
    problems: list[Problem]


class OwnExam(BaseModel):
    exam: str
    title: str
    paper: str
    phase: Phase
    opens: datetime | None
    deadline: datetime | None
    result: MarkedPaper | None = Field(description="Once the marks are released.")
