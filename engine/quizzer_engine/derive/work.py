"""The sheet on which a derivation writes its lines."""

from sympy import S

from quizzer_engine.derive.notation import Expr
from quizzer_engine.derive.printing import to_latex, to_text
from quizzer_engine.derive.steps import Kind, Step


class Work:
    """Each method takes the reason in English and Chinese, and returns the line that it wrote."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.last: Expr = S.Zero

    def start(self, label: str, line: Expr, en: str, zh: str) -> Expr:
        """Open a chain with an expression, which the LaTeX `label` names, if any."""
        return self._write("start", line, en, zh, label)

    def given(self, relation: Expr, en: str, zh: str) -> Expr:
        """Open a chain with a definition or a condition."""
        return self._write("start", relation, en, zh)

    def then(self, line: Expr, en: str, zh: str) -> Expr:
        """Go on from the last line. A step that changes nothing is left out."""
        if to_text(line) == self.steps[-1].text:
            return self.last
        return self._write("equivalent" if line.is_Relational else "equal", line, en, zh)

    def keep(self, name: str = "result", part: Expr = None) -> Expr:
        """Make the last line, or a part of it, a named result."""
        kept = self.last if part is None else part
        self.steps[-1].results[name] = to_text(kept)
        return kept

    def _write(self, kind: Kind, line: Expr, en: str, zh: str, label: str = "") -> Expr:
        self.steps.append(Step(kind, en, zh, to_text(line), to_latex(line), label))
        self.last = line
        return line
