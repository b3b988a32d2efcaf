"""Templates to responses."""

from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pydantic import BaseModel

from quizzer.common.language import current_language, say
from quizzer.common.markdown import printable
from quizzer.common.storage import LOCAL_STUDENT
from quizzer.grading import feedback
from quizzer.grading.marks import score_text
from quizzer.render import question
from quizzer.render.html import to_html, to_inline_html
from quizzer.render.terminal import to_line
from quizzer.study.wording import percent
from quizzer.web.access import csrf_token
from quizzer.web.answers import MAX_ANSWER, grid_fault, grid_shape, reading
from quizzer.web.site import site_of


def typeset(markdown: str) -> Markup:
    return Markup(to_html(markdown))


_templates = Environment(
    loader=PackageLoader("quizzer.web"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    say=say,
    language=current_language,
    text=question,
    feedback=feedback,
    grid_fault=grid_fault,
    grid_shape=grid_shape,
    reading=reading,
    MAX_ANSWER=MAX_ANSWER,
)
_templates.filters.update(
    markdown=typeset,
    inline=lambda markdown: Markup(to_inline_html(markdown)),
    plain=to_line,
    printable=printable,
    score=score_text,
    percent=percent,
)


def compile_templates(*names: str) -> None:
    for name in names:
        _templates.get_template(f"{name}.html")


def _in_other_language(request: Request) -> str:
    switch = {"lang": say("zh", "en")}
    # A page that answers a form has no address of its own.
    is_own = request.method == "GET"
    return f"?{urlencode({**request.query_params, **switch})}" if is_own else f"/?{urlencode(switch)}"


def page(request: Request, name: str, status: int = 200, /, **values: Any) -> Response:
    student = getattr(request.state, "student", None)
    html = _templates.get_template(f"{name}.html").render(
        here=request.scope["path"],
        other_language=_in_other_language(request),
        me=student,
        is_instructor=student == LOCAL_STUDENT,
        csrf=csrf_token(request),
        bank=site_of(request).bank,
        **values,
    )
    return HTMLResponse(html, status)


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303)


def as_json(model: BaseModel) -> Response:
    """For the busiest routes. Given the model itself, FastAPI would check it again in yet another thread."""
    return Response(model.model_dump_json(), media_type="application/json")


def download(body: str | bytes, name: str, media_type: str) -> Response:
    """`name` is the service's own, never a user's."""
    return Response(body, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, media_type)
