"""Where the service is, and so which Host and Origin headers are its own."""

import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from quizzer.common.errors import UserError
from quizzer.common.language import say


def _as_ip(host: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(host)
    return None


def _is_loopback(host: str) -> bool:
    return ip.is_loopback if (ip := _as_ip(host)) else host == "localhost"


def origin_of(url: str) -> str:
    """A public address as a browser writes it in the Origin header."""
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        if usual_port and parts.hostname and not (parts.path.strip("/") or parts.query or parts.username):
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname.encode("idna").decode()
            return f"{parts.scheme}://{host}" + ("" if parts.port in (None, usual_port) else f":{parts.port}")
    raise UserError(
        say(
            "--url must be like https://quiz.example.edu, with no path.",
            "--url 应形如 https://quiz.example.edu，不能带路径。",
        )
    )


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"  # what is listened on
    public: str = ""  # the origin that browsers use, where a proxy or a name stands between

    @property
    def is_loopback(self) -> bool:
        return _is_loopback(self.host)

    @property
    def is_secure(self) -> bool:
        return self.public.startswith("https:")

    @cached_property
    def _names(self) -> set[str | None]:
        machine = socket.gethostname().lower()
        on_network = () if self.is_loopback else (self.host.lower(), machine, f"{machine}.local")
        return {urlsplit(self.public).hostname, *on_network} - {None}

    def is_own_host(self, header: str) -> bool:
        """Another site can point its name at this machine, but it cannot make a bare IP address its own."""
        try:
            parts = urlsplit(f"//{header}")
        except ValueError:
            return False
        host = parts.hostname or ""
        if parts.netloc != header or "@" in header:
            return False
        return _is_loopback(host) or host in self._names or not (self.is_loopback or _as_ip(host) is None)

    def is_own_origin(self, origin: str, host_header: str) -> bool:
        return origin == self.public if self.is_secure else origin in (self.public, f"http://{host_header}")

    def base_url(self, port: int) -> str:
        if self.public:
            return self.public
        ip = _as_ip(self.host)
        host = socket.gethostname().lower() if ip and ip.is_unspecified else self.host
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
