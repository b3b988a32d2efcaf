"""Vectors and matrices of places on a tape. A vector is a column, and a single entry is a plain place."""

from collections.abc import Callable

from quizzer.marking.marks import Unreadable
from quizzer.marking.tape import Tape

Grid = list[list[int]]
Tensor = int | Grid


def shape(tensor: Tensor) -> tuple[int, ...]:
    """Rows and columns alike count as vectors."""
    return () if isinstance(tensor, int) else tuple(n for n in (len(tensor), len(tensor[0])) if n > 1)


def flat(tensor: Tensor) -> list[int]:
    return [tensor] if isinstance(tensor, int) else [place for row in tensor for place in row]


def stacked(items: list[Tensor]) -> Tensor:
    shapes = set(map(shape, items))
    if len(shapes) > 1 or len(shapes.pop()) > 1:
        raise Unreadable("ragged")
    return items[0] if len(items) == 1 else [flat(item) for item in items]


def transposed(tensor: Tensor) -> Tensor:
    return tensor if isinstance(tensor, int) else [list(column) for column in zip(*tensor, strict=True)]


def mapped(tape: Tape, function: Callable[[int], int], tensor: Tensor) -> Tensor:
    if isinstance(tensor, int):
        return function(tensor)
    tape.budget.spend(3 * len(tensor) * len(tensor[0]))
    return [[function(place) for place in row] for row in tensor]


def paired(tape: Tape, operation: str, left: Tensor, right: Tensor) -> Tensor:
    """Entry by entry; a number goes with every entry."""
    if isinstance(left, int):
        return mapped(tape, lambda place: tape.binary(operation, left, place), right)
    if isinstance(right, int):
        return mapped(tape, lambda place: tape.binary(operation, place, right), left)
    if shape(left) != shape(right):
        raise Unreadable("shapes-differ")
    others = iter(flat(right))
    return mapped(tape, lambda place: tape.binary(operation, place, next(others)), left)


def dot(tape: Tape, left: Tensor, right: Tensor) -> Tensor:
    if 2 in (len(shape(left)), len(shape(right))):
        return matrix_product(tape, left, right)
    if shape(left) != shape(right):
        raise Unreadable("shapes-differ")
    return tape.total("add", flat(paired(tape, "mul", left, right)))


def matrix_product(tape: Tape, left: Tensor, right: Tensor) -> Tensor:
    if isinstance(left, int) or isinstance(right, int):
        return paired(tape, "mul", left, right)
    if len(left[0]) != len(right):
        raise Unreadable("shapes-differ")
    tape.budget.spend(3 * len(left) * len(right) * len(right[0]))
    columns = list(zip(*right, strict=True))
    product = [
        [
            tape.total("add", [tape.binary("mul", *pair) for pair in zip(row, column, strict=True)])
            for column in columns
        ]
        for row in left
    ]
    return product if shape(product) else product[0][0]


def norm(tape: Tape, tensor: Tensor, order: int) -> int:
    if isinstance(tensor, int) or order == 1:
        return tape.total("add", flat(mapped(tape, lambda place: tape.unary("abs", place), tensor)))
    return tape.unary("sqrt", tape.total("add", flat(paired(tape, "mul", tensor, tensor))))
