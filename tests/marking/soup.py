"""Pieces of notation, and what must hold for any text at all."""

from contextlib import suppress

from quizzer.marking import BadKey, Key, substitute, to_latex
from tests.marking.hostile import KEYS

_WORDS = r"""
0.75 1e-3 1,5 ln( exp( max( sqrt log_2 norm( dot( diff( sum sum_i prod_k mean( y_i u_ij u_i v_j
\frac \frac{ }{ \left| \right| \hat \sqrt[ \begin{bmatrix} \end{bmatrix} \\ & ^T ^{(i)} _{i=1}^m
d/dx dx >= || _1 ,i=1..m array( root( sigma'( lambda (x+1) [1,2]
"""
PIECES = [*"0129xxxyvuimejd+-*/^()()[]{}|,;.%'=<> \n_²ᵢ·√Σλσ∂∇½≈", *_WORDS.split()]


def check(choice, text):
    """Nothing raises, notes can be worded, places lie in the text, and a reading reads back the same."""
    key = KEYS[choice % len(KEYS)]
    mark = key.mark(text)
    for result in (mark, key.read(text)):
        assert isinstance(result.latex, str)
        assert result.note is None or (result.message and result.note.worded("zh"))
        assert result.span is None or 0 <= result.span[0] <= result.span[1] <= len(text)
    assert mark.note or mark.verdict != "invalid"
    if mark.verdict != "invalid" and key.kind != "derivation" and len(text) < 100:
        again = key.mark(mark.read_as)
        assert (again.verdict, again.value) == (mark.verdict, mark.value), (text, mark.read_as, again)
    if choice % 3 == 0:
        for build in (Key, to_latex, lambda text: substitute(text, {"x": -2})):
            with suppress(BadKey):
                build(text)
        with suppress(BadKey):
            Key(text, variables={"x": (-1, 2), "y_i": (0, 1), "u_ij": (-1, 1)}).instruction("zh")
