"""Checking the formulas in a Markdown text."""

from quizzer.common.errors import suggestion
from quizzer.render.document import all_spans, parse
from quizzer.render.mathml import BadLatex, to_mathml

# What a misspelling is compared with: math-core does not list the commands that it knows.
COMMANDS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma
    tau phi varphi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega ell infty partial nabla
    frac dfrac tfrac binom sqrt sum prod int lim max min arg exp ln log sin cos tan tanh det operatorname
    hat widehat bar overline underline tilde vec dot ddot underbrace overbrace overset underset boxed
    text textbf textit mathrm mathbf mathit mathbb mathcal mathsf boldsymbol displaystyle quad qquad
    left right big Big bigl bigr lVert rVert lvert rvert langle rangle lceil rceil lfloor rfloor mid
    cdot times div pm mp circ odot oplus otimes cup cap top prime dots cdots ldots vdots ddots
    le leq ge geq ne neq approx sim equiv propto ll gg in notin subset subseteq forall exists
    to gets leftarrow rightarrow Leftarrow Rightarrow Leftrightarrow implies iff mapsto begin end
"""
ENVIRONMENTS = "aligned align align* gathered gather cases matrix pmatrix bmatrix vmatrix Vmatrix array"


def latex_faults(markdown: str) -> list[tuple[int, str]]:
    """The line, counted from 0, and a message for each formula that cannot be read."""
    faults = []
    for span in (span for spans in all_spans(parse(markdown)) for span in spans):
        if span.kind in ("maths", "display"):
            try:
                to_mathml(span.text, span.kind == "display")
            except BadLatex as error:
                faults.append((span.line + error.line, f"{error}{_nearest(error.unknown)}"))
    return faults


def _nearest(unknown: str) -> str:
    if unknown.startswith("\\"):
        return suggestion(unknown, [f"\\{name}" for name in reversed(COMMANDS.split())])
    return suggestion(unknown, reversed(ENVIRONMENTS.split())) if unknown else ""
