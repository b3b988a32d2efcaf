"""Small questions that the tests of several areas share."""

import textwrap

from quizzer.bank import parse_question

TWO_STEPS = r"""
# Two steps

```python
a, c = integers(1, 4), integers(1, 5)
w0 = c + choice(-4, -3, -2, 2, 3, 4)
eta = choice(0.3, 0.5, 0.8, 1.2)
g0 = 2 * a * (w0 - c)
```

Minimise $L(w) = @a (w - @c)^2$ from $w_0 = @w0$, with $\eta = @eta$.

## w1: What is $w_1$?
- answer: `adagrad(w0, [g0], eta)`
- mistake plain-descent: `w0 - eta * g0` That is plain gradient descent.
- hint: Divide by the root.

## g1: What is the gradient at $w_1$?
- answer: `2 * a * (w1 - c)`
- follow if: `w1 != c and w1 != w0`

## w2: What is $w_2$? (2 points)
- answer: `adagrad(w1, [g0, g1], eta)` to 3 dp
- mistake no-history: `adagrad(w1, [g1], eta)` The sum must still include $g_0^2$.
- follow if: `g1 != 0`

## Solution
$g_0 = @g0$, so $w_1 = @w1$, $g_1 = @g1$ and $w_2 = @w2$.
"""
TWO_STEPS_GIVEN = {"a": 2, "c": 1, "w0": 4, "eta": 0.8}

FRUIT = """
# Fruit
## pick: Which is a fruit?
- choose: one of 3
- right apple: Apple
- right pear: Pear
- wrong leek: Leek
  - why: A leek is a vegetable.
- wrong kale: Kale
- wrong bad: Bad
"""


def question(text, zh=None):
    files = {".md": textwrap.dedent(text)} | ({".zh.md": textwrap.dedent(zh)} if zh else {})
    return parse_question("t/q", files)


def coded(code, body="## x: x?\n- answer: `1`"):
    """A question with this code. The code begins on line 3."""
    return question(f"# T\n```python\n{code}\n```\n{body}")
