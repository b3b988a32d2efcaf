"""Running the application under uvicorn."""

import json
import os
import socket
from collections.abc import Sequence
from pathlib import Path
from threading import Thread

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from quizzer.bank import open_bank
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.storage import open_store
from quizzer.web.address import Address
from quizzer.web.app import create_app
from quizzer.web.site import QueuedDatabase, Site
from quizzer.web.warm_up import keep_warm

# Workers are fresh processes, so they get their settings from the environment.
_SETTINGS = "QUIZZER_WORKER_SETTINGS"
_BACKLOG = 2048
_KEEP_ALIVE_SECONDS = 75  # Longer than a proxy keeps an idle connection, or it could reuse a closed one.


def worker_app() -> FastAPI:
    host, public, banks = json.loads(os.environ[_SETTINGS])
    db = QueuedDatabase(open_store().engine)
    Thread(target=keep_warm, args=[db], daemon=True).start()
    return create_app(Site(db, open_bank(map(Path, banks)), Address(host, public)))


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(
            say(
                f"Cannot listen on {host}, port {port}: {reason}. Choose another with --port or --host.",
                f"无法监听 {host} 的 {port} 端口：{reason}。请用 --port 或 --host 另选一个。",
            )
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(listener: socket.socket, address: Address, banks: Sequence[Path], workers: int) -> None:
    """Until interrupted."""
    os.environ[_SETTINGS] = json.dumps([address.host, address.public, list(map(str, banks))])
    config = uvicorn.Config(
        f"{__name__}:{worker_app.__name__}",
        factory=True,
        workers=workers,
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_worker_healthcheck=30,  # A worker that is merely busy must not be killed.
        timeout_graceful_shutdown=5,
        log_level="warning",
        access_log=False,  # Sign-in links are secrets, and they are paths.
        server_header=False,
        ws="none",
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        Multiprocess(config, sockets=[listener]).run()
