"""What every request passes through: the choice of language, the Host and Origin checks, and safe headers."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quizzer.common.language import LANGUAGES, say, speaking
from quizzer.common.markdown import printable
from quizzer.web.address import Address

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")

_YEAR = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def _language(request: Request) -> str:
    # Browsers list languages in order of preference.
    accepted = (tag.strip()[:2].lower() for tag in request.headers.get("accept-language", "").split(","))
    wishes = [request.query_params.get("lang"), request.cookies.get("lang"), *accepted]
    return next((wish for wish in wishes if wish in LANGUAGES and wish), "en")


class Guard:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self.app, self.address = app, address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        language = _language(request)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(MutableHeaders(scope=message), request, language)
            await send(message)

        with speaking(language):
            await (self._refusal(request) or self.app)(scope, receive, send_with_headers)
        return None

    def _add_headers(self, headers: MutableHeaders, request: Request, language: str) -> None:
        headers.update(_HEADERS)
        headers["Cache-Control"] = "no-cache" if request.scope["path"].startswith("/static/") else "no-store"
        if self.address.is_secure:
            headers["Strict-Transport-Security"] = f"max-age={_YEAR}"
        if "lang" in request.query_params:
            headers.append("Set-Cookie", f"lang={language}; Path=/; Max-Age={_YEAR}; SameSite=Lax")

    def _refusal(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        advice = say(
            " If this is the service's address, start it with: quizzer serve --url ADDRESS",
            "如果这确实是本服务的地址，请这样启动：quizzer serve --url 地址",
        )
        if not self.address.is_own_host(host):
            return JSONResponse({"detail": say("Unknown host name.", "未知的主机名。") + advice}, 400)
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site") or (
            origin is not None and not self.address.is_own_origin(origin, host)
        )
        if is_foreign and request.method not in SAFE_METHODS:
            refused = say("The request came from another site.", "该请求来自其他网站。")
            return JSONResponse({"detail": refused + advice}, 403)
        if printable(request.scope["path"]) != request.scope["path"]:
            return JSONResponse({"detail": say("There is no such page.", "页面不存在。")}, 404)
        return None
