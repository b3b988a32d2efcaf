"""The course's derivations, worked by SymPy from their starting points.

>>> from quizzer_engine.derive import derive
>>> derive("sigmoid-slope").results["result"]
'sigma(z)*(1 - sigma(z))'
>>> derive("sigmoid-slope", general=True).results["result"]
'a*c*sigma(a*z + b)*(1 - sigma(a*z + b))'

SymPy is imported by the first call of `derive`, not by reading `CATALOGUE`.
"""

from functools import cache
from importlib import import_module

from quizzer_engine.derive.catalogue import CATALOGUE, Entry
from quizzer_engine.derive.steps import Derivation, Step

__all__ = ["CATALOGUE", "Derivation", "Entry", "Step", "derive"]


@cache
def derive(name: str, general: bool = False) -> Derivation:
    """Work out an entry of `CATALOGUE` as the course has it or, if `general`, with symbolic parameters."""
    from sympy import Integer, Symbol

    from quizzer_engine.derive.work import Work

    entry = CATALOGUE[name]
    module = import_module(f"{__name__}.{entry.topic.replace('-', '_')}")
    parameters = {key: Symbol(key) if general else Integer(value) for key, value in entry.parameters.items()}
    work = Work()
    getattr(module, name.replace("-", "_"))(work, **parameters)
    return Derivation(tuple(work.steps))
