"""The course's own notation: indices, sums, vectors, equations and inequalities."""

import pytest

from quizzer.marking import Key

SAMPLES = {"h_i": (0.05, 0.95), "y_i": {"values": [0, 1]}, "x_ij": (-3, 3)}
SVM = {"lambda_i": (0, 3), "y_i": {"values": [-1, 1]}, "x_ij": (-3, 3), "w_j": (-2, 2), "b": (-1, 1)}
DECAY = {"theta_j": (-2, 2), "eta": (0.01, 1), "lambda": (0.1, 5), "r_i": (-2, 2), "x_ij": (-3, 3)}
ADAGRAD = {"w_i": (-2, 2), "g_i": (-3, 3), "eta": (0.01, 1), "epsilon": (1e-8, 1e-6)}

# Each entry: the key, its settings, and answers that are correct, incorrect and invalid.
CASES = [
    (
        "1/m * sum_i((h_i - y_i) * x_i)",
        {"variables": SAMPLES, "definitions": {"r_i": "h_i - y_i"}},
        [
            "1/m * sum_i (h_i - y_i) x_i",
            r"\frac{1}{m}\sum_{i=1}^m (h^{(i)} - y^{(i)}) x^{(i)}",
            "1/m Σᵢ(hᵢ−yᵢ)xᵢ",
            "mean(r*x)",
            "sum((h-y)*x)/m",
            "sum_k x_k (h_k - y_k)/m",
            "X^T(h - y)/m",
            "-1/m*sum((yi-hi)*xi)",
            "(sum_i h_i x_i - sum_j y_j x_j)/m",
            "∇w = 1/m ∑(h[i]-y[i])x[i]",
            r"\frac1m\sum\limits_{i=1}^{m}r_i\mathbf{x}_i",
            "sum(r_i*x_i, i=1..m)/m",
            "1/m*Σ(h⁽ⁱ⁾-y⁽ⁱ⁾)x⁽ⁱ⁾",
        ],
        [
            "sum_i (h_i - y_i) x_i",
            "1/3 sum_i r_i x_i",
            "1/n sum_i r_i x_i",
            "1/m sum_i (y_i - h_i) x_i",
            "(h_i - y_i) x_i / m",
            "1/m sum_{i=2}^m r_i x_i",
            "1/m sum_{i=0}^m r_i x_i",
            "1/(m-1) sum_i r_i x_i",
        ],
        ["1/m sum_i (h_i - y_i)", "1/2m sum_i r_i x_i", "sum_{i<m} r_i x_i", "sum_i r_i x_ii", "sum_i"],
    ),
    (
        "-1/m*sum_i(y_i*ln(h_i) + (1 - y_i)*ln(1 - h_i))",
        {"variables": SAMPLES, "spellings": {"ŷ": "h"}},
        [
            "-(1/m)*sum(y*ln(h)+(1-y)*ln(1-h))",
            "-ln(prod(h^y*(1-h)^(1-y)))/m",
            r"-\frac1m\ln\prod_i h_i^{y_i}(1-h_i)^{1-y_i}",
            "-mean(ln(y_i h_i + (1-y_i)(1-h_i)))",
            r"-\frac{1}{m}\sum_i\left[y_i\ln\hat{y}_i+(1-y_i)\ln(1-\hat y_i)\right]",
        ],
        ["-1/m sum_i y_i ln h_i", "-1/m sum_i y_i ln(h_i) + (1-y_i) ln(1-h_i)"],
        [],
    ),
    (
        "(1 - eta*lambda/m)*theta_j - eta/m*sum_i(r_i*x_ij)",
        {"variables": DECAY},
        [
            "theta_j'=(1-eta*lambda/m)*theta_j-(eta/m)*sum_i(r_i*x_ij)",
            "θ_j - η/m (Σ r_i x_ij + λθ_j)",
            r"\theta_j := \theta_j(1-\eta\frac{\lambda}{m})-\frac{\eta}{m}\sum_{i=1}^m r^{(i)}x_j^{(i)}",
            "θⱼ − ηλθⱼ/m − η/m Σᵢ rᵢxᵢⱼ",
            "theta_j - eta*(mean(r_k*x_{k,j}) + lambda*theta_j/m)",
        ],
        ["(1-eta*lambda)*theta_j - eta/m*sum_i(r_i*x_ij)", "(1-eta*lambda/m)*theta_j - eta/m*sum_i r_i x_i1"],
        [
            "(1-eta*lambda/m)*theta_j - eta/m*sum_i(r_i*x_i)",
            "(1-eta*lambda/m)*theta_k - eta/m*sum_i(r_i*x_ik)",
        ],
    ),
    (
        "sum_i(lambda_i) - 1/2*sum_i(sum_j(lambda_i*lambda_j*y_i*y_j*dot(x_i, x_j)))",
        {"variables": SVM},
        [
            "sum(lambda_i)-sum_ij(lambda_i*lambda_j*y_i*y_j*x_i.x_j)/2",
            "Σλ_i − ½‖Σ λ_i y_i x_i‖²",
            "Σλᵢ − ½ΣΣλᵢλⱼyᵢyⱼxᵢᵀxⱼ",
            r"\sum_i\lambda_i-\frac12\sum_j\sum_i\lambda_i\lambda_jy_iy_jx_i^\top x_j",
            r"\sum_{k=1}^m\lambda_k-\frac{1}{2}\sum_{i,j}\lambda_i\lambda_j y_i y_j\langle x_i,x_j\rangle",
            "sum_i λ_i - 1/2 sum_i sum_j λ_i λ_j y_i y_j (x_i·x_j)",
            "sum_i λ_i - 0.5*sum_i sum_j λ_i λ_j y_i y_j sum_k x_ik x_jk",
        ],
        ["sum_i λ_i - sum_ij λ_i λ_j y_i y_j x_i·x_j", "sum_i λ_i - 1/2 sum_i λ_i^2 ||x_i||^2"],
        ["sum(lambda_i) - sum(lambda_i*lambda_j*y_i*y_j*x_i.x_j)/2"],
    ),
    (
        "norm(w)^2/2",
        {"variables": SVM, "spellings": {"ω": "w"}},
        [
            "1/2||w||^2",
            "ω·ω/2",
            "0.5 w^T w",
            "w'w/2",
            r"w^{\mathrm T}w/2",
            "w.T@w/2",
            r"\frac{\|w\|_2^3}{2\|w\|_2}",
            r"\frac12\|w\|_2^2",
            "|w|²/2",
            "sum(w^2)/2",
            "‖w‖^2_2/2",
        ],
        ["||w||/2", "||w||_1^2/2", "(sum_j w_j)^2/2"],
        ["w^2/2", "w w^T/2", "sum_j(w_j)^2/2"],
    ),
    (
        "w_t - eta*g_t/sqrt(sum_i(g_i^2) + epsilon)",
        {"variables": ADAGRAD, "indices": {"i": (0, "t")}},
        [
            "w_(t+1)=w_t-eta*g_t/sqrt(sum(g_i^2,i=0..t)+eps)",
            r"w^t-\frac{\eta}{\sqrt{\sum_{i=0}^t (g^i)^2+\epsilon}}g^t",
            "w_t - eta g_t/sqrt(g_t^2 + sum_{k=0}^{t-1} g_k^2 + eps)",
        ],
        ["w_t-eta*g_t/sqrt(sum_{i=1}^t g_i^2+eps)", "w_t-eta*g_{t-1}/sqrt(sum_i g_i^2+eps)"],
        [],
    ),
    (
        "exp(z_j)/sum_k(exp(z_k))",
        {"variables": {"z_k": (-3, 3)}},
        ["1/sum_k(exp(z_k))*exp(z_j)", "e^z_j/sum_i e^z_i", "1/sum_k exp(z_k - z_j)", "exp(z_j)/sum(exp(z))"],
        ["z_j/sum(z)", "exp(z_j)/exp(sum_k z_k)"],
        [],
    ),
    (
        "sum_i(lambda_i*y_i) = 0",
        {"variables": SVM},
        ["sum_i lambda_i y_i = 0", "0 = -Σ y_j λ_j", "λ·y == 0", "mean(λ y) = 0", "exp(sum λ_i y_i) = 1"],
        [
            "sum_i λ_i = 0",
            "λ_i y_i = 0",
            "sum_i λ_i y_i >= 0",
            "sum_i λ_i y_i = 1e-9",
            "0 = 0",
            "b*sum λ_i y_i = 0",
            "b^2*sum λ_i y_i = 0",
        ],
        ["sum_i λ_i y_i", "sum_i λ_i y_i ="],
    ),
    (
        "y_i*(dot(w, x_i) + b) >= 1",
        {"variables": SVM},
        [
            "y_i (w·x_i + b) >= 1",
            "s.t. y_i (w·x_i + b) >= 1, i=1,...,m",
            "1 - y_i(w^T x_i + b) ≤ 0",
            r"y_k(wx_k+b)-1\geq 0",
            "(w.x_i+b)/y_i >= 1",
            "exp(y_i(w·x_i+b)) >= e",
        ],
        [
            "y_i (w·x_i + b) > 1",
            "y_i (w·x_i + b) <= 1",
            "y_i (w·x_i + b) >= 0",
            "w·x_i + b >= y_i",
            "y_i (w·x_i + b) = 1",
            "|w·x_i + b| >= 1",
            "exp(y_i(w·x_i+b)) >= 2.718281828459",
        ],
        [],
    ),
    (
        "lambda_i*(1 - y_i*(dot(w, x_i) + b)) = 0",
        {"variables": SVM},
        ["λ_i y_i (w·x_i + b) = λ_i"],
        ["y_i (w·x_i + b) = 1", "λ_i = 0"],
        [],
    ),
    (
        "w = sum_i(lambda_i*y_i*x_i)",
        {"variables": SVM},
        [
            "w - sum_i λ_i y_i x_i = 0",
            "Σ λ_i y_i x_i",
            "Σ λ_i y_i x_i = w",
            "w_j = Σ_i λ_i y_i x_ij",
            "w^* = Σ λ_i y_i x_i",
        ],
        ["w = sum_i λ_i x_i", "w = -sum_i λ_i y_i x_i"],
        [],
    ),
    (
        "0 < eta < 2/a",
        {"variables": {"eta": (-2, 4), "a": (0.5, 4)}},
        ["|1 - eta a| < 1", "eta > 0 and a*eta < 2", "2/a > η > 0", "(1-ηa)^2<1", "η>0，η<2/a"],
        ["eta < 2/a", "0 < eta <= 2/a", "0 <= eta < 2/a", "0 < eta < 1/a", "0 < eta < 2.000001/a"],
        [],
    ),
    (
        "ln(h/(1 - h)) = z",
        {"variables": {"h": (0.02, 0.98), "z": (-4, 4)}},
        ["h = 1/(1+e^-z)", "h = (1-h) exp(z)", "z = -ln(1/h - 1)"],
        ["h = 1/(1+e^z)", "h/(1-h) = z", "z^2 = ln(h/(1-h))^2", "h = h"],
        [],
    ),
    (
        "C*v = lambda*v",
        {"variables": {"C_jk": (-2, 2), "v_j": (-1, 1), "lambda": (0.1, 3)}, "indices": {"k": "n"}},
        ["Cv = λv", "(C - λI)v = 0", "λv - Cv = 0"],
        ["Cv = v", "v^T C v = λ", "C^T v = λv"],
        ["(C - λ)v = 0"],
    ),
]


@pytest.mark.parametrize(("answer", "settings", "correct", "incorrect", "invalid"), CASES, ids=lambda _: "")
def test_verdicts(answer, settings, correct, incorrect, invalid):
    key = Key(answer, **settings)
    groups = {"correct": [answer, key.shown, key.latex, *correct], "incorrect": incorrect, "invalid": invalid}
    marks = [(verdict, text, key.mark(text)) for verdict, texts in groups.items() for text in texts]
    assert [
        (text, mark.verdict, mark.message) for verdict, text, mark in marks if mark.verdict != verdict
    ] == []
    for verdict, _, mark in marks:
        if verdict != "invalid":
            assert key.mark(mark.read_as).verdict == verdict, mark.read_as


def test_a_whole_sample_for_its_component_can_be_a_named_mistake():
    whole = "(1 - eta*lambda/m)*theta_j - eta/m*sum_i(r_i*x_i)"
    key = Key(whole.replace("x_i", "x_ij"), variables=DECAY, mistakes={"whole-sample": whole})
    mark = key.mark("θ_j(1-ηλ/m) - η mean(r x)")
    assert (mark.verdict, mark.mistake) == ("incorrect", "whole-sample")


def test_one_feature_with_no_sum_is_not_taken_for_a_dot_product():
    key = Key("1/m*sum_i((h_i - y_i)*x_i)", variables=dict.fromkeys(("h_i", "y_i", "x_i"), (-2, 2)))
    assert key.mark("1/m * (h - y) x").note.code == "needs-index"
    assert key.mark("1/m * (h_i - y_i) x_i").note.code == "unsummed-index"
    assert key.mark("(h - y)·x/m").verdict == "correct"


@pytest.mark.parametrize(
    ("text", "code"), [("y_i(w·x_i+b) <= 1", "wrong-direction"), ("y_i(w·x_i+b) > 1", "wrong-strictness")]
)
def test_notes_on_inequalities(text, code):
    assert Key("y_i*(dot(w, x_i) + b) >= 1", variables=SVM).mark(text).note.code == code
