"""A formula ready to evaluate: one sheet for each choice of the counts that its sums run to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import product

from quizzer.marking import balls, grids, samples
from quizzer.marking.balls import Ball
from quizzer.marking.indices import WORLDS, Letters, bind, counts_in, free_values, values_of
from quizzer.marking.limits import Budget, check_length
from quizzer.marking.lowering import Lowering
from quizzer.marking.marks import Unreadable
from quizzer.marking.reading import Style, read_one
from quizzer.marking.samples import Column, Points
from quizzer.marking.symbols import respelt
from quizzer.marking.tape import Input, Tape
from quizzer.marking.tree import RELATIONS, Node
from quizzer.marking.vocabulary import Vocabulary

Evaluated = tuple[list[Ball], list[Ball]]  # the value at one sample point, and every step on the way

_NEW_INPUT_WORK = 80
_KEPT_ROWS = 3


@dataclass(eq=False)
class Sheet:
    tape: Tape
    places: list[int]  # the entries of the value; for a relation, each larger side less the smaller
    shape: tuple[int, ...] = ()
    signs: tuple[str, ...] = ()  # for a relation: =, > or >= for each place
    letters: Mapping[str, int] = field(default_factory=dict)
    _swept: dict[Points, Column] = field(default_factory=dict)
    _kept: dict[int, Evaluated] = field(default_factory=dict)

    def doubles(self, budget: Budget, points: Points = samples.column) -> Column:
        budget.spend_once((self, points), samples.sweep_work(self.tape, len(self.places), points))
        if points not in self._swept:
            self._swept[points] = samples.sweep(self.tape, self.places, points)
        return self._swept[points]

    def steps_at(self, point: Callable[[Input], float | Ball], bits: int, budget: Budget) -> list[Ball]:
        budget.spend(balls.work(self.tape, bits))
        return balls.run(self.tape, [balls.exactly(point(source)) for source in self.tape.inputs], bits)

    def values_at(self, points: Points, row: int, budget: Budget) -> list[Ball]:
        budget.spend(15 * len(self.tape.inputs))
        steps = self.steps_at(lambda source: points(source).item(row), balls.LOWEST, budget)
        return [steps[place] for place in self.places]

    def at(self, row: int, bits: int, budget: Budget) -> Evaluated:
        if row >= _KEPT_ROWS or bits != balls.LOWEST:
            budget.spend(balls.work(self.tape, bits))
            return self._evaluated(row, bits)
        budget.spend_once((self, row), balls.work(self.tape, bits))
        if row not in self._kept:
            self._kept[row] = self._evaluated(row, bits)
        return self._kept[row]

    def _evaluated(self, row: int, bits: int) -> Evaluated:
        steps = balls.run(self.tape, [_ball(source, row) for source in self.tape.inputs], bits)
        return [steps[place] for place in self.places], steps


class Formula:
    """A tree with its sheets. An answer takes the key as `like`, so that they agree on free indices."""

    def __init__(
        self,
        tree: Node,
        vocabulary: Vocabulary,
        like: "Formula | None" = None,
        derivatives: bool = False,
        primed: Node | None = None,
    ) -> None:
        self.tree, self.vocabulary, self.derivatives, self.primed = tree, vocabulary, derivatives, primed
        usual: Letters = like.letters if like else {}
        self._bound, self.free = bind(tree, vocabulary, frozenset(usual))
        self.letters: Letters = usual | self.free
        self._same_as = self._renamed(like.free) if like and self.free else {}
        # Beside a vector equation, one written with an index means all of its entries.
        self._every = list(self.free)[:1] if like and not like.free else []
        self.worlds = range(len(WORLDS) if vocabulary.ranges else 1)
        self._sheets: dict[int, tuple[Sheet, int]] = {}

    @cached_property
    def in_full(self) -> "Formula":
        """A relation with a free index as all of its cases, to set beside one written with vectors."""
        whole = Formula(self.tree, self.vocabulary, None, self.derivatives, self.primed)
        whole._every = list(whole.free)[:1]
        return whole

    def _renamed(self, usual: Letters) -> dict[str, str]:
        """A relation holds for every index, so any letter will do; a formula's letter is the question's."""
        new = [letter for letter in self.free if letter not in usual]
        missing = [letter for letter in usual if letter not in self.free]
        if len(new) != 1 or len(missing) != 1 or self.free[new[0]] != usual[missing[0]]:
            return {}
        if self.tree.kind not in RELATIONS:
            raise Unreadable("other-index", new[0], missing[0])
        return {new[0]: missing[0]}

    def sheet(self, world: int, budget: Budget) -> Sheet:
        if world not in self._sheets:
            allowance = Budget(budget.left)
            try:
                sheet = self._lowered(world, allowance)
            except Unreadable:
                budget.left = allowance.left
                raise
            self._sheets[world] = sheet, budget.left - allowance.left
        sheet, work = self._sheets[world]
        budget.spend_once(sheet, work)
        for source in sheet.tape.inputs:
            budget.spend_once(source.label, _NEW_INPUT_WORK)
        return sheet

    def _lowered(self, world: int, budget: Budget) -> Sheet:
        counts = counts_in(self.vocabulary, world)
        letters = counts | free_values(self.letters, counts, world)
        letters.update({new: letters[usual] for new, usual in self._same_as.items()})
        tape = Tape(budget)
        definitions = definitions_in(self.vocabulary)
        lowering = Lowering(tape, self.vocabulary, letters, definitions, self.derivatives, self.primed)
        tree = self._bound
        if tree.kind not in RELATIONS:
            value = lowering.lower(tree)
            return Sheet(tape, grids.flat(value), grids.shape(value), (), letters)
        entries: list[tuple[int, str]] = []
        cases = [{letter: value} for letter in self._every for value in values_of(self.free[letter], counts)]
        for case, relation in product(cases or [{}], tree.args if tree.kind == "all" else (tree,)):
            lowering.letters.update(case)
            sides = [lowering.lower(side) for side in _sides(relation)]
            for sign, left, right in zip(relation.indices, sides, sides[1:], strict=False):
                excess = grids.flat(
                    grids.paired(tape, "sub", *((right, left) if "<" in sign else (left, right)))
                )
                entries += [(place, sign.replace("<", ">")) for place in excess]
        places, signs = zip(*dict.fromkeys(entries), strict=True)
        return Sheet(tape, list(places), (), signs, letters)


@lru_cache(maxsize=4096)
def _ball(source: Input, row: int) -> Ball:
    return balls.exactly(samples.column(source).item(row))


def _sides(relation: Node) -> tuple[Node, ...]:
    """A norm is zero exactly where its vector is."""
    left, right = relation.args[0], relation.args[-1]
    if relation.indices == ("=",) and right.text == "0":
        size = left.args[0] if left.kind == "pow" and left.args[1].text == "2" else left
        if size.kind == "call" and size.text in ("norm", "abs"):
            return size.args[0], right
    return relation.args


@lru_cache(maxsize=256)
def definitions_in(vocabulary: Vocabulary) -> dict[str, Node]:
    budget, trees = Budget(), {}
    for variable in vocabulary.variables.values():
        if variable.definition is not None:
            check_length(variable.definition)
            tree = read_one(respelt(variable.definition), Style(vocabulary, decimal_commas=False), budget)
            trees[variable.name] = bind(tree, vocabulary, frozenset(variable.letters))[0]
    return trees
