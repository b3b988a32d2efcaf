"""Marking answers from an export's XML alone, by the rules of Moodle and Canvas, with nothing of quizzer."""

import html
import re
from dataclasses import dataclass, field
from decimal import Decimal
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

GAP = re.compile(r"\{(\d+):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(=|%-?\d+%)?([^#]+)(?:#(.*))?", re.DOTALL)


def plain(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


@dataclass
class Field:
    """One input of a Moodle question. An answer is (fraction, value, tolerance, feedback)."""

    weight: int
    numeric: bool
    answers: list

    def mark(self, response):
        """The share earned, and the feedback."""
        if not self.numeric:
            picked = [answer for answer in self.answers if answer[1] in response]
            return max(0, sum(answer[0] for answer in picked)), "".join(answer[3] for answer in picked)
        for fraction, value, tolerance, feedback in self.answers:
            if abs(Decimal(str(response)) - Decimal(value)) <= Decimal(tolerance):
                return fraction, feedback
        return 0, ""


@dataclass
class MoodleQuestion:
    category: str
    type: str
    text: str
    element: object
    fields: list = field(default_factory=list)

    def mark(self, *responses):
        pairs = zip(self.fields, responses, strict=True)
        return sum(one.weight * one.mark(typed)[0] for one, typed in pairs) / sum(
            f.weight for f in self.fields
        )


def _gap(weight, kind, body):
    found = [ALTERNATIVE.fullmatch(one).groups("") for one in body.split("~")]
    rights = sum(sign == "=" for sign, _, _ in found) if kind.startswith("MULTIRESPONSE") else 1
    answers = []
    for sign, value, feedback in found:
        fraction = 1 / rights if sign == "=" else int(sign.strip("%") or 0) / 100
        value, _, tolerance = value.partition(":")
        answers.append((fraction, value, tolerance, plain(html.unescape(feedback).replace("\\}", "}"))))
    return Field(int(weight), kind == "NUMERICAL", answers)


def read_moodle(data):
    questions = []
    for element in fromstring(data):
        kind = element.get("type")
        if kind == "category":
            category = element.findtext("category/text")
            continue
        text = element.findtext("questiontext/text")
        answers = [
            (
                int(one.get("fraction")) / 100,
                plain(one.findtext("text")),
                one.findtext("tolerance"),
                plain(one.findtext("feedback/text")),
            )
            for one in element.iter("answer")
        ]
        fields = [_gap(*gap) for gap in GAP.findall(text)] or [Field(1, kind == "numerical", answers)]
        questions.append(MoodleQuestion(category, kind, plain(GAP.sub("", text)), element, fields))
    return questions


def _holds(test, response):
    tag, inner = test.tag.rpartition("}")[2], [_holds(child, response) for child in test]
    if tag in ("conditionvar", "and", "or", "not"):
        return {"or": any(inner), "not": not any(inner)}.get(tag, all(inner))
    if isinstance(response, set):
        return test.text in response
    difference = Decimal(str(response)) - Decimal(test.text)
    return {"varequal": difference == 0, "vargte": difference >= 0, "varlte": difference <= 0}[tag]


class CanvasItem:
    def __init__(self, element):
        self.element = element
        self.type = element.findtext(".//{*}fieldentry")
        self.text = plain(element.findtext("{*}presentation/{*}material/{*}mattext"))
        labels = element.iterfind(".//{*}render_choice/{*}response_label")
        self.options = {plain(one.findtext(".//{*}mattext"))[3:]: one.get("ident") for one in labels}
        self.bounds = [
            Decimal(one.text) for tag in ("vargte", "varlte") for one in element.iterfind(f".//{{*}}{tag}")
        ]

    def mark(self, response):
        """A number, or a list of options' texts. Any numeric condition that holds is correct."""
        if self.options:
            response = {self.options[text] for text in response}
        conditions = [
            one for one in self.element.iterfind(".//{*}respcondition") if not one.findall(".//{*}other")
        ]
        scoring = [one for one in conditions if not self.options or one.findtext("{*}setvar") == "100"]
        return any(_holds(one.find("{*}conditionvar"), response) for one in scoring)


def read_canvas(path):
    """Each group's points and items, found through the manifest."""
    with ZipFile(path) as archive:
        manifest = fromstring(archive.read("imsmanifest.xml"))
        listed = {one.get("href") for one in manifest.iterfind(".//{*}file")}
        assert listed | {"imsmanifest.xml"} == set(archive.namelist())
        quiz = fromstring(
            archive.read(manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href"))
        )
    groups = quiz.findall("{*}assessment/{*}section/{*}section")
    assert all(group.findtext(".//{*}selection_number") == "1" for group in groups)
    return [
        (float(group.findtext(".//{*}points_per_item")), list(map(CanvasItem, group.findall("{*}item"))))
        for group in groups
    ]
