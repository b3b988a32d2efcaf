"""Questions as a Canvas QTI 1.2 package: a quiz of groups, from each of which Canvas picks one question.

A Canvas question takes one number or choice, and groups pick independently, so each part is asked alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from io import BytesIO
from itertools import count, islice
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile

from quizzer.bank import Part, Question, Variant
from quizzer.common.language import current_language, say
from quizzer.exams.exam import Exam
from quizzer.exams.lms_items import (
    Entry,
    Job,
    Slot,
    accepted,
    decimal_text,
    entries_of,
    entry_name,
    node,
    portable_html,
    why_wrong,
    xml_bytes,
)
from quizzer.render.question import options, paragraphs, part_label, part_text, prompt, solution, stem

SMALLEST = Fraction(1, 10_000)

_FILES = "%24IMS-CC-FILEBASE%24/images"
_RESPONSE = "response1"


@dataclass
class _Package:
    job: Job
    ident: str
    figures: dict[str, bytes] = field(default_factory=dict)
    numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def new_ident(self) -> str:
        return f"{self.ident}_{next(self.numbers)}"

    def material(self, *blocks: str) -> Element:
        html = portable_html(paragraphs(*blocks), _FILES, self.figures)
        return node("material", node("mattext", html, texttype="text/html"))


@dataclass(frozen=True)
class _Asked:
    """What differs between the types of question."""

    type: str
    text: str
    response: Element
    right: Sequence[Element] = ()  # Each of these conditions earns full marks.
    whys: Sequence[tuple[str, str]] = ()  # An option's id, and its feedback.


def _test(tag: str, text: str) -> Element:
    return node(tag, text, respident=_RESPONSE)


def _typed(**kind: str) -> Element:
    blank = node("render_fib", node("response_label", ident="answer1"), attributes=kind)
    return node("response_str", blank, ident=_RESPONSE, rcardinality="Single")


def _survives(entry: Entry) -> bool:
    """Canvas reads what is under 0.0001 as zero, so a key may not come near zero or need a fifth decimal."""
    fits = entry.margin >= SMALLEST / 2 or entry.value % SMALLEST == 0
    return fits and abs(entry.value) - entry.margin >= SMALLEST


def _numerical(variant: Variant, part: Part, turn: int) -> _Asked | None:
    target = variant.targets[part.name]
    usable = list(filter(_survives, entries_of(target, current_language())))
    if not usable:
        return None
    entry = usable[turn % len(usable)]
    right = []
    for value in accepted(target, entry):
        low, high = (decimal_text(value + side * entry.margin) for side in (-1, 1))
        within = node("and", _test("vargte", low), _test("varlte", high))
        right.append(node("or", _test("varequal", decimal_text(value)), within))
    only = entry.place and say(f"**Give only {entry_name(entry)}.**", f"**只需填写{entry_name(entry)}。**")
    text = paragraphs(
        part_label(variant, part.name) + prompt(variant, part), only or "", f"*{entry.instruction}*"
    )
    return _Asked("numerical_question", text, _typed(fibtype="Decimal"), right)


def _choice(package: _Package, variant: Variant, part: Part) -> _Asked:
    target, many = variant.targets[part.name], part.choosing.many
    idents = {name: package.new_ident() for name in target.options}
    labels = (
        node("response_label", package.material(f"**{letter}.** {text}"), ident=ident)
        for ident, (letter, text) in zip(idents.values(), options(variant, part).items(), strict=True)
    )
    cardinality = "Multiple" if many else "Single"
    response = node("response_lid", node("render_choice", *labels), ident=_RESPONSE, rcardinality=cardinality)
    picked = [_test("varequal", idents[name]) for name in target.key]
    wrong = [name for name in target.options if name not in target.key]
    unpicked = (node("not", _test("varequal", idents[name])) for name in wrong)
    return _Asked(
        "multiple_answers_question" if many else "multiple_choice_question",
        part_label(variant, part.name) + prompt(variant, part),
        response,
        [node("and", *picked, *unpicked)] if many else picked,
        [(idents[name], why) for name in wrong if (why := why_wrong(variant, part, name))],
    )


def _earlier_parts(variant: Variant, part: Part) -> str:
    """A prompt may lean on those before it."""
    earlier = variant.question.parts[: variant.question.parts.index(part)]
    if not earlier:
        return ""
    return paragraphs(
        say("*Earlier steps, not marked here:*", "*前面的步骤（此处不计分）：*"),
        *(part_label(variant, one.name) + prompt(variant, one) for one in earlier),
        say("*Now answer this:*", "*请回答：*"),
    )


def _metadata(**fields: object) -> Element:
    pairs = ((node("fieldlabel", name), node("fieldentry", str(value))) for name, value in fields.items())
    return node("qtimetadata", *(node("qtimetadatafield", *pair) for pair in pairs))


def _condition(test: Element, action: Element, go_on: str) -> Element:
    return node("respcondition", node("conditionvar", test), action, attributes={"continue": go_on})


def _processing(asked: _Asked) -> Element:
    """Canvas counts every numeric condition as correct, so no mistake is ever written as one."""
    shown = [(node("other"), "general"), *((_test("varequal", ident), ident) for ident, _ in asked.whys)]
    return node(
        "resprocessing",
        node("outcomes", node("decvar", maxvalue=100, minvalue=0, varname="SCORE", vartype="Decimal")),
        *(
            _condition(test, node("displayfeedback", feedbacktype="Response", linkrefid=f"{name}_fb"), "Yes")
            for test, name in shown
        ),
        *(
            _condition(test, node("setvar", "100", action="Set", varname="SCORE"), "No")
            for test in asked.right
        ),
    )


def _item(package: _Package, variant: Variant, part: Part, asked: _Asked, points: str) -> Element:
    ident = package.new_ident()
    choices = [label.attrib["ident"] for label in asked.response.iterfind("render_choice/response_label")]
    metadata = _metadata(
        question_type=asked.type,
        points_possible=points,
        original_answer_ids=",".join(choices),
        assessment_question_identifierref=f"{ident}_ref",
    )
    text = package.material(stem(variant), _earlier_parts(variant, part), asked.text)
    remarks = (
        node("itemfeedback", node("flow_mat", package.material(remark)), ident=f"{name}_fb")
        for name, remark in [("general", solution(variant)), *asked.whys]
    )
    body = node("itemmetadata", metadata), node("presentation", text, asked.response), _processing(asked)
    return node("item", *body, *remarks, ident=ident, title=f"{variant.question.id} [{part.name}]")


def _marked(package: _Package, question: Question, part: Part) -> Iterator[tuple[Variant, _Asked]]:
    """The variants in which Canvas can mark this part."""
    job = package.job
    for turn, variant in enumerate(job.variants(question) if part.kind in ("number", "choice") else ()):
        if part.kind == "choice":
            yield variant, _choice(package, variant, part)
        elif asked := _numerical(variant, part, turn):
            target = variant.targets[part.name]
            for code, applies in (("one-entry", isinstance(target.key, list)), ("mistakes", target.mistakes)):
                if applies:
                    job.lose(code, question)
            yield variant, asked
        elif entries_of(variant.targets[part.name], current_language()):
            job.lose("small", question)


def _items(package: _Package, question: Question, part: Part, points: str) -> Iterator[Element]:
    job = package.job
    chosen = list(islice(_marked(package, question, part), job.count))
    if not chosen:
        job.lose("essay", question)
        variants = islice(job.variants(question), job.count)
        chosen = [(one, _Asked("essay_question", part_text(one, part), _typed())) for one in variants]
    job.note_count(question, len(chosen))
    job.note_losses_of_marking(question)
    return (_item(package, variant, part, asked, points) for variant, asked in chosen)


def _group(package: _Package, name: str, worth: Fraction, parts: Sequence[tuple[Question, Part]]) -> Element:
    points = f"{float(worth):.7g}"
    each = node("selection_extension", node("points_per_item", points))
    picking = node("selection_ordering", node("selection", node("selection_number", "1"), each))
    items = [item for question, part in parts for item in _items(package, question, part, points)]
    return node("section", picking, *items, ident=package.new_ident(), title=name)


def _groups(package: _Package, slot: Slot) -> Iterator[Element]:
    question, *others = slot.questions
    for one in slot.questions:
        if len(one.parts) > 1:
            package.job.lose("last-part" if others else "split", one)
    if others:
        yield _group(package, str(slot.number), slot.points, [(one, one.parts[-1]) for one in slot.questions])
        return
    for part in question.parts:
        worth = slot.points * part.points / question.points
        yield _group(package, f"{slot.number} [{part.name}]", worth, [(question, part)])


def _settings(ident: str, exam: Exam) -> Element:
    """Unpublished, one attempt, and no results shown until the instructor says so."""
    settings = {
        "title": exam.title,
        "quiz_type": "assignment",
        "shuffle_answers": "false",
        "allowed_attempts": 1,
        "hide_results": "always",
        "show_correct_answers": "false",
        "available": "false",
        **({"time_limit": exam.minutes} if exam.minutes else {}),
    }
    fields = (node(name, str(value)) for name, value in settings.items())
    return node("quiz", *fields, identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")


def _manifest(ident: str, questions: str, settings: str, images: Sequence[str]) -> Element:
    def resource(name: str, kind: str, path: str) -> Element:
        return node("resource", node("file", href=path), identifier=name, type=kind, href=path)

    needs = node("dependency", identifierref=f"{ident}_meta")
    resources = node(
        "resources",
        node("resource", node("file", href=questions), needs, identifier=ident, type="imsqti_xmlv1p2"),
        resource(f"{ident}_meta", "associatedcontent/imscc_xmlv1p1/learning-application-resource", settings),
        *(resource(f"{ident}_image_{number}", "webcontent", path) for number, path in enumerate(images)),
    )
    return node(
        "manifest",
        node("metadata", node("schema", "IMS Content"), node("schemaversion", "1.1.3")),
        node("organizations"),
        resources,
        identifier=f"{ident}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def canvas_zip(job: Job, exam: Exam, slots: Iterator[Slot]) -> bytes:
    ident = f"quizzer_{job.rng.getrandbits(96):024x}"
    package = _Package(job, ident)
    root = node(
        "section", *(group for slot in slots for group in _groups(package, slot)), ident="root_section"
    )
    quiz = node("assessment", _metadata(cc_maxattempts=1), root, ident=ident, title=exam.title)
    questions, settings = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    images = {f"images/{name}": data for name, data in package.figures.items()}
    documents = {
        "imsmanifest.xml": _manifest(ident, questions, settings, list(images)),
        questions: node("questestinterop", quiz, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"),
        settings: _settings(ident, exam),
    }
    output = BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for path, data in ({path: xml_bytes(root) for path, root in documents.items()} | images).items():
            archive.writestr(path, data)
    return output.getvalue()
