"""Every line of every derivation follows from the one before it."""

import re
from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import least_squares

from quizzer.marking import Key
from quizzer.render.maths import latex_faults
from quizzer_engine.derive import CATALOGUE, derive
from tests.derive.numeric import RELATION, value
from tests.derive.worlds import at_top_eigenvector, world_for

FORMS = [(name, general) for name, entry in CATALOGUE.items() for general in {False, bool(entry.parameters)}]
UNKNOWNS = {
    "svm-stationarity": "lam_",
    "maximum-entropy": "p",
    "pca-eigenproblem": "lam",
    "pca-two-features": "lam",
    "optimal-centre": "c",
}


def solving(equation, unknown, world):
    shape = np.shape(world[unknown])

    def moved(entries):
        return world | {unknown: entries.reshape(shape)}

    bounds = (1e-6, 1 - 1e-6) if unknown == "p" else (-np.inf, np.inf)
    found = least_squares(
        lambda entries: np.ravel(value(equation, moved(entries))),
        np.ravel(world[unknown]),
        bounds=bounds,
        method="dogbox",
        gtol=1e-14,
    )
    return moved(found.x)


def same_solutions(first, second, unknown, world):
    """Without an unknown, both are identities under the world's definitions."""
    points = [solving(text, unknown, world) for text in (first, second)] if unknown else [world]
    return all(np.allclose(value(text, point), 0, atol=1e-6) for text in (first, second) for point in points)


def same_truth(first, second, worlds):
    def truths(text):
        return [(value(text, world) < 0) == (" < " in text) for world in worlds]

    return truths(first) == truths(second) and len(set(truths(first))) == 2


def follows(name, before, after, worlds):
    relation = RELATION.search(after)
    if not relation:
        return all(np.allclose(value(before, world), value(after, world), atol=1e-7) for world in worlds[:5])
    if relation[1] == "=":
        return all(same_solutions(before, after, UNKNOWNS.get(name), world) for world in worlds[:2])
    return same_truth(before, after, worlds)


def worlds_for(name, general):
    rng = np.random.default_rng(1)
    return [world_for(name, general, rng) for _ in range(40)]


@pytest.mark.parametrize(("name", "general"), FORMS)
def test_each_step_follows_and_would_not_if_it_were_changed(name, general):
    done, worlds = derive(name, general), worlds_for(name, general)
    for before, step in pairwise(done.steps):
        if step.kind == "start":
            continue
        assumes_eigenvector = name == "pca-eigenproblem" and step in done.leading_to("variance")
        here = [at_top_eigenvector(world) for world in worlds] if assumes_eigenvector else worlds
        assert follows(name, before.text, step.text, here), step.text
        assert not follows(name, before.text, step.text + " + 0.9", here), step.text


@pytest.mark.parametrize(("name", "general"), FORMS)
def test_each_step_has_a_reason_in_both_languages_and_sound_latex(name, general):
    done = derive(name, general)
    assert done.steps[0].kind == "start"
    assert "result" in done.results
    for step in done.steps:
        assert step.en.isascii()
        assert not step.zh.isascii()
        assert latex_faults(f"{step.en} {step.zh}\n\n$${step.label} {step.latex}$$") == []


@pytest.mark.parametrize("name", [name for name in CATALOGUE if name != "bias-variance"])
def test_the_marker_reads_each_line_of_latex_as_its_text(name):
    """The marker reads no expectations. Derivatives and relations need keys of other kinds."""
    steps = derive(name, bool(CATALOGUE[name].parameters)).steps
    for step in (step for step in steps if "d/d" not in step.text and not RELATION.search(step.text)):
        names = set(re.findall(r"\b[A-Za-z]\w*\b(?!\()", step.text)) - {"m"}
        if name.startswith("svm") and name != "svm-five-points":
            names = {"a", "b", "c", "d", "lambda_i", "y_i", "x_ij", "w_j"}
        if name == "softmax-shift":
            names = {"c", "z_j"}
        if name == "pca-eigenproblem":
            names = {"lambda", "v_j", "C_jk"}
        key = Key(step.text, variables=dict.fromkeys(names | {"u"}, (0.1, 0.9)), indices={"k": "n"})
        assert key.mark(step.latex).verdict == "correct", step.latex


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("sigmoid-slope", r"\sigma(z) (1 - \sigma(z))"),
        ("cross-entropy-gradient", r"\frac{1}{m} \sum_{i} (h_{i} - y_{i}) x_{ij}"),
        ("decay-update", r"\left(1 - \frac{\eta \lambda}{m}\right) \theta_{j} - \frac{\eta}{m} \sum"),
        ("svm-dual", r"\sum_{j} \lambda_{i} \lambda_{j} y_{i} y_{j} x_{i} \cdot x_{j}"),
    ],
)
def test_results_read_as_the_course_writes_them(name, latex):
    assert latex in derive(name).leading_to("result")[-1].latex
