"""The engine's derivations, for questions and for `quizzer derive`.

Each is worked once, with symbols for its parameters, and kept on disk. A question's numbers go in as
text, through the marker, so SymPy never sees anything from a bank.
"""

import hashlib
import json
import re
import tempfile
import unicodedata
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from quizzer import marking
from quizzer.bank.displays import formula
from quizzer.bank.values import Bilingual, CodeError, Formula
from quizzer.common.errors import UserError, suggestion
from quizzer.common.home import data_folder
from quizzer.common.language import say
from quizzer_engine.derive import CATALOGUE, Derivation, Step, derive

__all__ = ["CATALOGUE", "derivation", "derived", "matching", "worked"]

_NAME = re.compile(r"[A-Za-z]\w*")
_EXPECTATION = re.compile(r"E\[(.*?)\]")
_OPENING = {"equal": "= ", "equivalent": r"\iff "}


@cache
def _code_digest() -> bytes:
    sources = sorted(files("quizzer_engine.derive").iterdir(), key=lambda source: source.name)
    code = b"".join(source.read_bytes() for source in sources if source.name.endswith(".py"))
    return hashlib.sha256(code).digest()


def _seal(path: Path, body: bytes) -> bytes:
    """Differs if the engine's code or the stored text has changed. Either would risk a wrong key."""
    return hashlib.sha256(_code_digest() + path.name.encode() + body).hexdigest().encode()


def _stored(path: Path) -> Derivation | None:
    seal, _, body = path.read_bytes().partition(b"\n")
    return Derivation(tuple(Step(**step) for step in json.loads(body))) if seal == _seal(path, body) else None


def _store(path: Path, done: Derivation) -> None:
    body = json.dumps([asdict(step) for step in done.steps]).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(_seal(path, body) + b"\n" + body)
        draft.replace(path)


def _unknown(name: str) -> str:
    missing = say(f"There is no derivation called {name[:80]}.", f"没有名为 {name[:80]} 的推导。")
    return missing + suggestion(name, CATALOGUE)


def matching(typed: str) -> str | list[str]:
    """The derivation that a user named or, for a topic or a part of a name, those to choose from."""
    name = "-".join(unicodedata.normalize("NFKC", typed).casefold().replace("_", " ").split())
    if name in CATALOGUE:
        return name
    if names := [key for key, entry in CATALOGUE.items() if name == entry.topic or name in key]:
        return names
    raise UserError(
        _unknown(typed) + say(" `quizzer derive` lists them.", "`quizzer derive` 可列出全部推导。")
    )


@cache
def worked(name: str, general: bool = False) -> Derivation:
    """An entry of `CATALOGUE`, from the disk if this code has derived it before."""
    if name not in CATALOGUE:
        raise CodeError(_unknown(name))
    place = Path("cache", "derivations", f"{name}.general" if general else name)
    with suppress(OSError):
        if stored := _stored(data_folder() / place):
            return stored
    done = derive(name, general)
    with suppress(OSError):
        _store(data_folder() / place, done)
    return done


@cache
def _names_in(name: str, general: bool) -> frozenset[str]:
    return frozenset(word for step in worked(name, general).steps for word in _NAME.findall(step.text))


def _check_known(wanted: str, known: Any, name: str) -> None:
    if wanted not in known:
        raise CodeError(
            say(f"The derivation {name} has no `{wanted[:80]}`.", f"推导 {name} 中没有 `{wanted[:80]}`。")
            + suggestion(wanted, known)
        )


def _chosen(path: str, values: dict[str, Any]) -> tuple[Derivation, str, dict[str, Any]]:
    """For "name" or "name.result": the derivation, the result's name if any, and all that is to go in."""
    name, _, result = str(path).partition(".")
    # `lambda` cannot be a keyword argument.
    values = {"lambda" if key == "lam" else key: value for key, value in values.items()}
    parameters = CATALOGUE[name].parameters if name in CATALOGUE else {}
    general = any(values.get(key, usual) != usual for key, usual in parameters.items())
    done = worked(name, general)
    if result:
        _check_known(result, done.results, name)
    others = {key: value for key, value in values.items() if key not in parameters}
    for key in others:
        _check_known(key, _names_in(name, general), name)
    return done, result, parameters | values if general else others


def _put_in(text: str, values: dict[str, Any]) -> Formula:
    return formula(text, **{key: values[key] for key in _NAME.findall(text) if key in values})


def _typeset(text: str, values: dict[str, Any]) -> str:
    """The marker would read E[u] as a product, so each expectation goes through it under a name."""
    insides = _EXPECTATION.findall(text)
    named = _EXPECTATION.sub(lambda found: f"E_{insides.index(found[1])}", text)
    latex = marking.to_latex(_put_in(named, values))
    for place, inside in enumerate(insides):
        latex = latex.replace(f"E_{{{place}}}", f"E[{_typeset(inside, values)}]")
    return latex


def derived(name: str, /, **values: Any) -> Formula:
    """A result of `quizzer derive`, with numbers or other formulas in place of the given names."""
    done, result, values = _chosen(name, values)
    return _put_in(done.results[result or "result"], values)


def derivation(name: str, /, **values: Any) -> Bilingual:
    """The steps of a derivation or, for "name.result", of the chain of lines that ends in that result."""
    done, result, values = _chosen(name, values)
    steps: list[Step] = []
    for step in done.leading_to(result) if result else done.steps:
        if _put_in(step.text, values) != step.text:
            step = replace(step, latex=_typeset(step.text, values))
        if step.kind == "start" or step.latex != steps[-1].latex:
            steps.append(step)
    return _as_markdown(steps)


def _as_markdown(steps: list[Step]) -> Bilingual:
    lines = [_OPENING.get(step.kind, f"{step.label} = " if step.label else "") + step.latex for step in steps]

    def listing(reasons: list[str]) -> str:
        pairs = enumerate(zip(reasons, lines, strict=True), start=1)
        return "\n\n".join(f"**{number}.** {reason}\n\n$${line}$$" for number, (reason, line) in pairs)

    return Bilingual(listing([step.en for step in steps]), listing([step.zh for step in steps]))
