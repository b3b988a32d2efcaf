"""Who is asking. Each route takes one of the annotated types below, which is all that lets a request in."""

import hmac
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from quizzer.common.language import say
from quizzer.common.storage import LOCAL_STUDENT
from quizzer.exams.embargo import Embargo, embargo_on
from quizzer.web import accounts
from quizzer.web.guard import SAFE_METHODS
from quizzer.web.site import Site, site_of


@dataclass(frozen=True)
class Visit:
    """One request by someone who has signed in. `now` is when it arrived."""

    site: Site
    request: Request
    student: str
    now: datetime

    @property
    def is_instructor(self) -> bool:
        return self.student == LOCAL_STUDENT


@dataclass(frozen=True)
class StudyVisit(Visit):
    """By someone who is not in the middle of an exam."""

    embargo: Embargo


def not_found() -> HTTPException:
    """Also the reply for what is someone else's, so that it cannot be told from what is not there."""
    return HTTPException(404, say("There is no such page.", "页面不存在。"))


def client_address(request: Request) -> str:
    return request.client.host if request.client else ""


def _cookie_name(request: Request) -> str:
    return "__Host-quizzer" if site_of(request).address.is_secure else "quizzer"


def session_secret(request: Request) -> str:
    return request.cookies.get(_cookie_name(request), "")


def with_session(request: Request, response: Response, secret: str) -> Response:
    """An empty secret clears the cookie."""
    seconds = int(accounts.LIFETIMES["session"].total_seconds()) if secret else 0
    is_secure = site_of(request).address.is_secure
    response.set_cookie(_cookie_name(request), secret, seconds, secure=is_secure, httponly=True)
    return response


def csrf_token(request: Request) -> str:
    """Only someone who holds the session's cookie can work it out."""
    return hmac.new(session_secret(request).encode(), b"csrf", "sha256").hexdigest()


def _identify(request: Request, kind: str, secret: str, now: datetime, to_study: bool) -> Visit:
    site = site_of(request)
    with site.db.glance() as connection:
        student = accounts.holder(connection, kind, secret, now)
        if student is None:
            message = say("Sign in first.", "请先登录。")
            if kind == "token":
                message = say("Send a token from your account page.", "请提供在账户页面创建的令牌。")
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        request.state.student = student
        if not to_study:
            return Visit(site, request, student, now)
        embargo = embargo_on(connection, student, now)
    embargo.check_not_sitting()
    return StudyVisit(site, request, student, now, embargo)


@dataclass(frozen=True)
class _Door:
    to_study: bool = False
    to_teach: bool = False

    async def admit(self, request: Request, kind: str, secret: str) -> Visit:
        now = site_of(request).clock()
        visit = await run_in_threadpool(_identify, request, kind, secret, now, self.to_study)
        if self.to_teach and not visit.is_instructor:
            raise HTTPException(403, say("Only the instructor may do this.", "只有教师可以执行此操作。"))
        return visit


class _BySession(_Door):
    async def __call__(self, request: Request) -> Visit:
        visit = await self.admit(request, "session", session_secret(request))
        if request.method not in SAFE_METHODS:
            sent = request.headers.get("x-csrf-token") or str((await request.form()).get("csrf"))
            if not hmac.compare_digest(sent.encode(errors="replace"), csrf_token(request).encode()):
                stale = say(
                    "This page is out of date. Reload it and try again.", "页面已过期，请刷新后重试。"
                )
                raise HTTPException(403, stale)
        return visit


_bearer = HTTPBearer(auto_error=False, description="A token from the account page.")


class _ByToken(_Door):
    """The API never reads the cookie, so no other site can make a browser call it."""

    async def __call__(
        self, request: Request, sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
    ) -> Visit:
        return await self.admit(request, "token", sent.credentials if sent else "")


SignedIn = Annotated[Visit, Depends(_BySession())]
Studying = Annotated[StudyVisit, Depends(_BySession(to_study=True))]
Teaching = Annotated[Visit, Depends(_BySession(to_teach=True))]
ApiCaller = Annotated[Visit, Depends(_ByToken())]
ApiStudying = Annotated[StudyVisit, Depends(_ByToken(to_study=True))]
ApiTeaching = Annotated[Visit, Depends(_ByToken(to_teach=True))]
