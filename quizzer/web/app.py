"""The application: its routes, its limits, and how errors are shown."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from sqlalchemy import select
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from quizzer.bank import QuestionError
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.common.storage import LOCAL_STUDENT, describe
from quizzer.exams.embargo import Withheld
from quizzer.exams.sitting import Closed
from quizzer.render.page import stylesheet
from quizzer.web.access import not_found
from quizzer.web.accounts import TooManyTries
from quizzer.web.guard import Guard
from quizzer.web.pages import page, redirect
from quizzer.web.routes import account, api, exams, marking, mock, practice, sign_in, study, teaching
from quizzer.web.site import Site, site_of
from quizzer_db.errors import StoreError

MAX_REQUEST_BYTES = 1_000_000
THREADS = 5  # As many as the pool keeps. A connection beyond those is made anew each time.
PASSWORD_THREADS = 2  # Apart from the others, so that a rush to sign in delays nobody's answers.

_STATUSES: dict[type[Exception], int] = {Withheld: 403, Closed: 409, TooManyTries: 429}


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = THREADS
    app.state.password_threads = CapacityLimiter(PASSWORD_THREADS)
    yield


def _explained(error: Exception, is_instructor: bool) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=404):
            return 404, not_found().detail
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            fault = error.errors()[0]
            where = printable(".".join(map(str, fault["loc"])))[:100]
            return 422, say(f"{where} is not valid: {fault['msg']}.", f"{where} 无效：{fault['msg']}。")
        case QuestionError() if not is_instructor:
            print(
                printable(str(error)), file=sys.stderr
            )  # It names files, and may quote the question's code.
            return 400, say("This question has a fault. Tell your instructor.", "这道题有错误，请告知教师。")
        case StoreError():
            print(describe(error), file=sys.stderr)  # Where the database is, is no visitor's business.
            return 503, say("The database is not answering. Try again.", "数据库暂时没有响应，请重试。")
    return _STATUSES.get(type(error), 400), printable(str(error))


async def _show_error(request: Request, error: Exception) -> Response:
    status, message = _explained(error, getattr(request.state, "student", None) == LOCAL_STUDENT)
    if request.scope["path"].startswith("/api/") or "x-csrf-token" in request.headers:
        return JSONResponse({"detail": message}, status, getattr(error, "headers", None))
    if status == 401:
        return redirect("/sign-in")
    return page(request, "error", status, message=message, is_withheld=isinstance(error, Withheld))


def health(request: Request) -> dict[str, str]:
    """Whether this server can reach its database."""
    with site_of(request).db.read() as connection:
        connection.execute(select(1))
    return {"status": "ok"}


def _markdown_styles() -> Response:
    return Response(stylesheet(), media_type="text/css")


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="quizzer",
        version=version("quizzer"),
        description=api.__doc__ or "",
        docs_url=None,  # Both viewers load their code from another site.
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_lifespan,
    )
    app.state.site = site
    for module in (exams, practice, mock, study, sign_in, account, teaching, marking):
        app.include_router(module.router, include_in_schema=False)
    app.include_router(api.router)
    app.add_api_route("/health", health)
    app.add_api_route("/static/markdown.css", _markdown_styles, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("quizzer.web", "static")]))
    for kind in (HTTPException, RequestValidationError, UserError, StoreError):
        app.add_exception_handler(kind, _show_error)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_REQUEST_BYTES)
    app.add_middleware(Guard, address=site.address)
    return app
