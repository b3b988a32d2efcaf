"""One's own password, tokens and sessions."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Form, Response

from quizzer.common.errors import UserError
from quizzer.common.markdown import printable
from quizzer.web import accounts
from quizzer.web.access import SignedIn, Visit, client_address, session_secret, with_session
from quizzer.web.pages import page, redirect
from quizzer_db import accounts as tables

router = APIRouter()

Field = Annotated[str, Form()]


def _account_page(visit: Visit, token: str = "", problem: str = "", changed: bool = False) -> Response:
    with visit.site.db.read() as connection:
        tokens = tables.credentials_of(connection, visit.student, "token", visit.now)
    status = 400 if problem else 200
    return page(
        visit.request, "account", status, tokens=tokens, token=token, problem=problem, changed=changed
    )


@router.get("/account")
def account(visit: SignedIn, changed: bool = False) -> Response:
    return _account_page(visit, changed=changed)


@router.post("/account/tokens")
def make_token(visit: SignedIn, label: Annotated[str, Form(max_length=60)] = "") -> Response:
    return _account_page(visit, accounts.new_token(visit.site.db, visit.student, label, visit.now))


@router.post("/account/tokens/revoke")
def revoke_token(visit: SignedIn, digest: Field) -> Response:
    with visit.site.db.write() as connection:
        tables.revoke(connection, visit.student, printable(digest))
    return redirect("/account")


def _change_password(visit: Visit, old: str, new: str) -> Response:
    address = client_address(visit.request)
    try:
        session = accounts.change_password(visit.site.db, visit.student, old, new, address, visit.now)
    except UserError as error:
        return _account_page(visit, problem=str(error))
    return with_session(visit.request, redirect("/account?changed=1"), session)


@router.post("/account/password")
async def change_password(visit: SignedIn, old: Field = "", new: Field = "") -> Response:
    threads = visit.request.app.state.password_threads
    return await to_thread.run_sync(_change_password, visit, old, new, limiter=threads)


@router.post("/sign-out")
def sign_out(visit: SignedIn, everywhere: Annotated[bool, Form()] = False) -> Response:
    with visit.site.db.write() as connection:
        tables.revoke(connection, visit.student, accounts.digest(session_secret(visit.request)))
        if everywhere:
            tables.revoke_all(connection, [visit.student], list(accounts.LIFETIMES))
    return with_session(visit.request, redirect("/sign-in"), "")
