"""Texts that hang or exhaust other markers, and keys of every kind to try them on."""

from quizzer.marking import Key

_SVM = {"lambda_i": (0, 3), "y_i": {"values": [-1, 1]}, "v_j": (-2, 2), "u_ij": (-2, 2), "x": (-3, 3)}

KEYS = [
    Key(0.75, mistakes={"recall": 0.6}),
    Key([1, 2], any_order=True, up_to_sign=True),
    Key([[1, 2], [3, 4]]),
    Key("x + 1", variables={"x": (-3, 3)}, without=["cos"], mistakes={"no-one": "x"}),
    Key("sum_i(lambda_i*y_i*dot(v, u_i)) + x", variables=_SVM, using=["x"]),
    Key("y_i*(dot(v, u_i) + x) >= 1", variables=_SVM),
    Key("2*x", variables=_SVM, start="d/dx(x^2)"),
]

PAST_A_LIMIT = [
    "9^9^9^9",
    "(" * 10_000 + "1" + ")" * 10_000,
    "(" * 500 + "1" + ")" * 500,
    "1" * 1_000_000,
    "1" * 3000,
    "100000!",
    "1e999999",
    "1e" + "9" * 3000,
    "1+" * 1900 + "1",
    "2^" * 500 + "2",
    "√" * 900 + "2",
    "|" * 1000,
    "sum_i " * 30 + "y_i",
    "\\frac" * 700,
    "\\hat{" * 700,
    "x=" * 1999,
    "exp(exp(exp(exp(99))))",
]

NEAR_A_LIMIT = [
    "(x+1)^100000",
    "+".join(f"exp(ln({n}+x^2))-{n}-x^2" for n in range(1, 60)) + "+x+1",
    "+".join(f"sin({n})^0.3" for n in range(1, 4)) * 50,
    "+".join(f"1/{n}^300" for n in range(2, 180)),
    "*".join(["7e999"] * 500),
    "[" + ",".join(f"sqrt({n})-√{n}" for n in range(140)) + "]",
    "[" + " ".join("1" * 1000) + "]",
    "[" + ";".join(["1"] * 290) + "]*[" + ";".join(["1"] * 290) + "]^T",
    "sum_i sum_k sum_p y_i y_k y_p u_i·u_k exp(x y_p) + x",
    "sum_{i=1}^{999} sum_{k=1}^{999} y_i y_k + x",
    "d/dx " * 18 + "exp(sin(x)/x)",
    "\n".join(["d/dx(x^2 + sum_i(u_i·v)^2 - sum_i(u_i·v)^2)".replace("_i(", "_i (")] * 30),
    "sin(1/x^9)*y_i*(v·u_i + x)^3 >= y_i^2 sin(1/x^9)",
    " " * 3990 + "1",
    " " * 3990 + "x,!",
    "²" * 900 + " \n" * 1500,
]
