"""Judging a formula, an equation or an inequality."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial

from quizzer.marking.comparing import Difference, close, defined_share, difference, fixed_offset, fixed_ratio
from quizzer.marking.forms import Form
from quizzer.marking.limits import MOST_WORK, Budget, check_length
from quizzer.marking.marks import BadKey, Mark, Note, Unreadable, authored
from quizzer.marking.printing import latex, plain
from quizzer.marking.reading import Style, read_chain, with_rows
from quizzer.marking.relations import disagreement, informative
from quizzer.marking.sheets import Formula
from quizzer.marking.symbols import respelt
from quizzer.marking.tree import RELATIONS, Node, joined, walk
from quizzer.marking.vocabulary import Vocabulary

_LONGEST_REMEMBERED = 200
_ROUNDED = re.compile(r"(?=.*\.)[0.]*[1-9]\.?[0-9]")  # a decimal of two figures or more
_LINEAR = {"name", "number", "add", "neg", "mul", "over"}
_EXTREMES = re.compile("min|max|relu", re.IGNORECASE)
_MOST_CONDITIONS = 4
ROUNDED_CONSTANT = Note("nearly", ("constant",))
_LEAST_DEFINED = 0.75
SHAPE_FAULTS = ("expected-one", "expected-vector", "expected-matrix", "expected-relation")


def authors_tree(text: str, vocabulary: Vocabulary) -> Node:
    with authored(text):
        check_length(text)
        return read_chain(respelt(text), Style(vocabulary, relations=True, decimal_commas=False), Budget())[0]


@lru_cache(maxsize=256)
def key_formula(text: str, vocabulary: Vocabulary) -> Formula:
    formula, budget = Formula(authors_tree(text, vocabulary), vocabulary), Budget(MOST_WORK // 2)
    for world in formula.worlds:
        sheet = formula.sheet(world, budget)
        if defined_share(sheet, budget) < _LEAST_DEFINED:
            raise Unreadable("undefined-key")
        if sheet.signs and not informative(sheet, budget):
            raise Unreadable("trivial-relation")
    return formula


@lru_cache(maxsize=512)
def _mistaken(text: str, key: Formula) -> Formula:
    return Formula(authors_tree(text, key.vocabulary), key.vocabulary, key)


@lru_cache(maxsize=1024)
def _remembered(judge: "FormulaJudge", text: str) -> Mark:
    """A class types the same few formulas."""
    return judge.judged(text)


def names_in(tree: Node) -> set[str]:
    return {node.text for node in walk(tree) if node.kind == "name"}


def subject_of(tree: Node) -> Node | None:
    """The variable that an equation is solved for, as w is in `w = sum_i(lambda_i*y_i*x_i)`."""
    if tree.kind == "relation" and tree.indices == ("=",) and tree.args[0].kind == "name":
        return None if tree.args[0].text in names_in(tree.args[1]) else tree.args[0]
    return None


def differs(key: Formula, answer: Formula, budget: Budget) -> Difference | None:
    if (key.tree.kind in RELATIONS) != (answer.tree.kind in RELATIONS):
        raise Unreadable("expected-relation" if key.tree.kind in RELATIONS else "expected-one")
    return (disagreement if key.tree.kind in RELATIONS else difference)(key, answer, budget)


def refuse_if_undefined(found: Difference, budget: Budget) -> None:
    """Undefined in places is wrong; undefined everywhere is no answer at all."""
    if found.undefined and not defined_share(found.answer, budget):
        raise Unreadable("not-finite")


def rounds_a_constant(answer: Formula, found: Difference, budget: Budget) -> bool:
    decimals = any(_ROUNDED.match(node.text) for node in walk(answer.tree) if "." in node.text)
    return decimals and close(found.key, found.answer, budget)


def inputs_of(formula: Formula, budget: Budget) -> set[str]:
    """The variables that its value depends on, seen through definitions, without their indices."""
    return {source.label.partition("_{")[0] for source in formula.sheet(0, budget).tape.inputs}


class FormulaJudge:
    kind = "formula"
    value = None

    def __init__(
        self,
        answer: str,
        vocabulary: Vocabulary,
        form: Form,
        up_to_sign: bool,
        mistakes: Mapping[str, str],
    ) -> None:
        self.vocabulary, self.form, self.up_to_sign, self.mistakes = vocabulary, form, up_to_sign, mistakes
        with authored(answer):
            self.key = key_formula(answer, vocabulary)
            if fault := form.fault(self.key.tree, vocabulary):
                raise Unreadable(fault.code, *fault.args)
        tree = self.key.tree
        self.relation = tree.kind in RELATIONS
        lists = tree.kind == "list"
        objective = not _EXTREMES.search(answer)
        self.style = Style(vocabulary, lists, self.relation, not lists and not self.relation, None, objective)

    @cached_property
    def shown(self) -> str:
        return plain(self.key.tree)

    @cached_property
    def latex(self) -> str:
        return latex(self.key.tree)

    def instructions(self) -> list[Note]:
        signs = {sign for node in walk(self.key.tree) if node.kind == "relation" for sign in node.indices}
        what = "give-formula" if not signs else "give-equation" if signs == {"="} else "give-inequality"
        notes = [Note(what, (", ".join(self._listed()),))]
        if self.vocabulary.ranges:
            notes.append(Note("give-sums"))
        notes.append(Note("give-exact-constants"))
        return notes + self.form.instructions() + [Note("give-either-sign")] * self.up_to_sign

    def _listed(self) -> list[str]:
        """Each variable as declared, or as a vector where that is how the question uses it."""
        given = {node.text: len(node.indices) for node in walk(self.key.tree) if node.kind == "name"}
        variables = self.vocabulary.variables.values()
        return [
            plain(Node("name", (), each.name, each.letters[: given.get(each.name)])) for each in variables
        ]

    def accepts(self, text: object) -> bool:
        try:
            answer = Formula(
                self.completed(authors_tree(str(text), self.vocabulary)), self.vocabulary, self.key
            )
            return not self.form.fault(answer.tree, self.vocabulary) and not self.compare(
                self.key, answer, Budget()
            )
        except (BadKey, Unreadable):
            return False

    def compare(self, key: Formula, answer: Formula, budget: Budget) -> Difference | None:
        found = differs(key, answer, budget)
        if found and self.up_to_sign and not self.relation:
            negative = Formula(Node("neg", (answer.tree,)), self.vocabulary, self.key)
            return found if differs(key, negative, budget) else None
        return found

    def completed(self, tree: Node) -> Node:
        """An equation that is solved for a variable may be answered with its right side alone."""
        if self.relation and tree.kind not in RELATIONS and (subject := subject_of(self.key.tree)):
            return Node("relation", (subject, tree), indices=("=",))
        return tree

    def _steps(self, text: str, budget: Budget) -> list[Node]:
        steps = read_chain(with_rows(text), self.style, budget)
        if fault := self.form.fault(steps[-1], self.vocabulary):
            raise Unreadable(fault.code, *fault.args)
        return steps

    def read(self, text: str) -> Mark:
        budget = Budget()
        tree = self._steps(text, budget)[-1]
        Formula(tree, self.vocabulary).sheet(0, budget)
        return Mark("unmarked", plain(tree), typeset=partial(latex, tree))

    def mark(self, text: str) -> Mark:
        return _remembered(self, text) if len(text) < _LONGEST_REMEMBERED else self.judged(text)

    def judged(self, text: str) -> Mark:
        budget = Budget()
        *working, tree = self._steps(text, budget)
        answer = Formula(self.completed(tree), self.vocabulary, self.key)
        working = [step for step in working if self._is_working(step, answer, budget)]
        read_as, typeset = plain(tree), partial(latex, tree)
        try:
            found = self.compare(self.key, answer, budget)
        except Unreadable as error:
            if error.note.code in SHAPE_FAULTS and (mistake := self.mistake(answer, budget)):
                return Mark("incorrect", read_as, mistake=mistake, typeset=typeset)
            raise
        if found is None:
            if any(
                differs(answer, Formula(step, self.vocabulary, self.key, True), budget) for step in working
            ):
                raise Unreadable("sides-differ")
            if fault := self.cancelled(answer.tree, budget):
                raise Unreadable(fault.code, *fault.args)
            return Mark("correct", read_as, None, None, None, None, typeset)
        refuse_if_undefined(found, budget)
        self.refuse_extra_condition(answer.tree, budget)
        for step in working:
            self._refuse_equation(step)
        mistake = self.mistake(answer, budget)
        return Mark(
            "incorrect",
            read_as,
            None,
            mistake,
            None if mistake else self._seen(answer, found, budget),
            None,
            typeset,
        )

    def _is_working(self, step: Node, answer: Formula, budget: Budget) -> bool:
        """What stands before an equals sign is a label, unless it is in the answer's own variables."""
        if any(node.kind in ("diff", "d", "prime") for node in walk(step)):
            return False
        known = inputs_of(self.key, budget) | inputs_of(answer, budget)
        try:
            foreign = inputs_of(Formula(step, self.vocabulary, self.key, True), budget) - known
        except Unreadable:
            if budget.left < 0 or names_in(step) <= names_in(self.key.tree) | names_in(answer.tree):
                raise
            return False
        if foreign:
            self._refuse_equation(step)
        return not foreign

    def _refuse_equation(self, step: Node) -> None:
        """`6w = ...` is an equation for w, and does not give its value."""
        names, linear = names_in(step), all(node.kind in _LINEAR for node in walk(step))
        if linear and step.args and len(names) == 1 and not names & names_in(self.key.tree):
            raise Unreadable("left-side", plain(step))

    def cancelled(self, tree: Node, budget: Budget) -> Note | None:
        """The fault of a right answer in which something that it must use has no effect."""
        for item, bent in self.form.distortions(tree, self.vocabulary):
            with suppress(Unreadable):
                if not self.compare(self.key, Formula(bent, self.vocabulary, self.key), budget):
                    return Note("give-using", (item,))
        return None

    def refuse_extra_condition(self, tree: Node, budget: Budget) -> None:
        """A further condition may be true for reasons that the domain does not show."""
        if tree.kind == "all" and len(tree.args) <= _MOST_CONDITIONS:
            for place, extra in enumerate(tree.args):
                rest = joined("all", [*tree.args[:place], *tree.args[place + 1 :]])
                if not differs(self.key, Formula(rest, self.vocabulary, self.key, True), budget):
                    raise Unreadable("extra-condition", plain(extra))

    def mistake(self, answer: Formula, budget: Budget) -> str | None:
        for name, text in self.mistakes.items():
            try:
                if not self.compare(self._wrong(text, budget), answer, budget):
                    return name
            except (BadKey, Unreadable):
                if budget.left < 0:
                    break
        return None

    def _wrong(self, text: str, budget: Budget) -> Formula:
        budget.spend(4 * len(text))
        wrong = _mistaken(text, self.key)
        tree = self.completed(wrong.tree)
        return wrong if tree is wrong.tree else Formula(tree, self.vocabulary, self.key)

    def check_mistakes(self) -> None:
        for text in self.mistakes.values():
            with authored(text):
                self._wrong(text, Budget()).sheet(0, Budget())

    def _seen(self, answer: Formula, found: Difference, budget: Budget) -> Note | None:
        """What can be said of a wrong answer without giving the key."""
        if unsummed := [
            letter for letter in answer.free if letter not in self.key.free and not self.relation
        ]:
            return Note("unsummed-index", (unsummed[0],))
        if found.undefined:
            return Note("undefined-at", (found.point(),))
        try:
            return self._pattern(answer, found, budget)
        except Unreadable:
            return None  # the verdict stands, though there was no work left to explain it

    def _pattern(self, answer: Formula, found: Difference, budget: Budget) -> Note | None:
        key, given = found.key, found.answer
        if len(key.places) != len(given.places):
            return None
        if rounds_a_constant(answer, found, budget):
            return ROUNDED_CONSTANT
        ratio = fixed_ratio(key, given, [(place, place) for place in range(len(key.places))], budget)
        if self.relation:
            if not ratio or ("=" in key.signs) != ("=" in given.signs):
                return None
            return Note("wrong-direction" if ratio < 0 else "wrong-strictness")
        if ratio:
            return Note("wrong-sign" if ratio == -1 else "constant-factor")
        if answer.tree.kind == "list" and len(key.shape) == 1:
            pairs = enumerate(zip(found.expected, found.found, strict=True), 1)
            wrong = [str(place) for place, (a, b) in pairs if not a.overlaps(b)]
            return Note("wrong-entry" if len(wrong) == 1 else "wrong-entries", (", ".join(wrong),))
        if found.row > 1:
            return Note("wrong-in-part", (found.point(),))
        return Note("constant-offset") if fixed_offset(key, given, budget) else None
