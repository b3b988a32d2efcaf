"""The public pages: signing in by password, and by link."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Form, Request, Response

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.storage import LOCAL_STUDENT
from quizzer.grading.submissions import identifier
from quizzer.web import accounts
from quizzer.web.access import client_address, with_session
from quizzer.web.pages import page, redirect
from quizzer.web.site import site_of

router = APIRouter()

Field = Annotated[str, Form()]


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return page(request, "sign_in", student="", problem="")


def _sign_in(request: Request, typed: str, password: str) -> Response:
    site = site_of(request)
    try:
        student = identifier(typed, say("id", "学号")) or LOCAL_STUDENT
        session = accounts.sign_in(site.db, student, password, client_address(request), site.clock())
    except UserError as error:
        status = 429 if isinstance(error, accounts.TooManyTries) else 400
        return page(request, "sign_in", status, student=typed, problem=str(error))
    return with_session(request, redirect("/"), session)


@router.post("/sign-in")
async def sign_in(request: Request, student: Field = "", password: Field = "") -> Response:
    threads = request.app.state.password_threads
    return await to_thread.run_sync(_sign_in, request, student, password, limiter=threads)


def _link_holder(request: Request, link: str) -> str | None:
    site = site_of(request)
    with site.db.read() as connection:
        return accounts.holder(connection, "link", link, site.clock())


def _spent(request: Request) -> Response:
    problem = say(
        "That link has been used or has expired. Sign in with your password, or ask for a new link.",
        "该链接已使用或已过期。请用密码登录，或索取新的链接。",
    )
    return page(request, "sign_in", 404, student="", problem=problem)


@router.get("/join/{link}")
def join_page(request: Request, link: str) -> Response:
    """Looking does not use up a student's link, since mail filters open every link that they see."""
    site, student = site_of(request), _link_holder(request, link)
    if student is None:
        return _spent(request)
    if student == LOCAL_STUDENT:
        return with_session(request, redirect("/"), accounts.grant(site.db, "session", student, site.clock()))
    return page(request, "join", student=student, problem="")


def _join(request: Request, link: str, password: str) -> Response:
    site, student = site_of(request), _link_holder(request, link)
    try:
        session = student and accounts.join(site.db, student, link, password, site.clock())
    except UserError as error:
        return page(request, "join", 400, student=student, problem=str(error))
    return with_session(request, redirect("/"), session) if session else _spent(request)


@router.post("/join/{link}")
async def join(request: Request, link: str, password: Field = "") -> Response:
    threads = request.app.state.password_threads
    return await to_thread.run_sync(_join, request, link, password, limiter=threads)
