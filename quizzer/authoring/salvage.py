"""Cutting the faulty lines out of a question, so that they do not hide the faults of the rest."""

from collections.abc import Collection
from dataclasses import replace

from quizzer.bank import Part, Place, Question
from quizzer.bank.code import Expression, Program
from quizzer.bank.template import Template


class _Cutter:
    def __init__(self, question: Question, places: Collection[Place]) -> None:
        self.places = places
        assigned = {name for statement in question.program.statements for name in statement.assigns}
        self.lost = set(question.program.names - assigned)

    def keeps(self, expression: Expression | bool | None) -> bool:
        if not isinstance(expression, Expression):
            return True
        return expression.place not in self.places and self.lost.isdisjoint(
            expression.reads | expression.calls
        )

    def program(self, program: Program) -> Program:
        statements = []
        for statement in program.statements:
            if self.keeps(statement.expression):
                statements.append(statement)
            else:
                self.lost.update(statement.assigns)
        drawn = tuple(name for name in program.drawn if name not in self.lost)
        return Program(tuple(statements), program.names - self.lost, drawn)

    def part(self, part: Part) -> Part | None:
        needed: list[Expression | bool | None] = [
            part.answer,
            *(expression for _, expression in part.computed_settings),
        ]
        needed += [condition for option in part.options for condition in (option.right, option.only_if)]
        if part.place in self.places or not (part.answer or part.options) or not all(map(self.keeps, needed)):
            self.lost.add(part.name)
            return None
        mistakes = tuple(mistake for mistake in part.mistakes if self.keeps(mistake.value))
        return replace(part, mistakes=mistakes, follow_if=tuple(filter(self.keeps, part.follow_if)))

    def template(self, template: Template) -> Template:
        pieces = (piece if isinstance(piece, str) or self.keeps(piece) else "1" for piece in template.pieces)
        return replace(template, pieces=tuple(pieces))


def without(question: Question, places: Collection[Place]) -> Question:
    """The question without the code at these places, and whatever depends on them."""
    cutter = _Cutter(question, places)
    program = cutter.program(question.program)
    parts = tuple(kept for part in question.parts if (kept := cutter.part(part)))
    prose = {
        language: {slot: cutter.template(template) for slot, template in templates.items()}
        for language, templates in question.prose.items()
    }
    return replace(question, program=program, parts=parts, prose=prose)
