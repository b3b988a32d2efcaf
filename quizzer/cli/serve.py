"""quizzer serve"""

from contextlib import suppress

import click

from quizzer.cli import shell
from quizzer.common.language import say
from quizzer.common.storage import LOCAL_STUDENT
from quizzer.web.accounts import grant
from quizzer.web.address import Address, origin_of


def _print_link(address: Address, port: int) -> None:
    secret = grant(shell.current_store(), "link", LOCAL_STUDENT, shell.now())
    click.echo(
        say(
            "Open this link to practise and to teach. It lasts 12 hours; keep it to yourself.",
            "打开下面的链接即可练习和管理教学。链接 12 小时内有效，请勿外传。",
        )
    )
    click.echo(f"\n  {address.base_url(port)}/join/{secret}\n")


@click.command(
    help=say(
        "Start the web service, on the same data as the command line, and print a link to sign in with.",
        "启动网页服务（与命令行共用数据），并输出登录链接。",
    ),
    epilog="\b\nquizzer serve\nquizzer serve --host 0.0.0.0\nquizzer serve --url https://quiz.example.edu",
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help=say(
        "Where to listen. By default only this machine can connect; 0.0.0.0 lets the network in.",
        "监听地址。默认只有本机可以连接；0.0.0.0 则向整个网络开放。",
    ),
)
@click.option(
    "--port",
    default=8000,
    type=click.IntRange(0, 65535),
    metavar="N",
    help=say("8000 by default; 0 takes any that is free.", "默认为 8000；0 表示任选一个空闲端口。"),
)
@click.option(
    "--url",
    envvar="QUIZZER_URL",
    metavar="URL",
    help=say(
        "The address that browsers use, behind a TLS proxy or a domain name.",
        "浏览器访问所用的地址，用于 TLS 代理或域名。",
    ),
)
@click.option(
    "--workers",
    default=1,
    type=click.IntRange(1, 64),
    metavar="N",
    help=say("How many processes serve; 1 by default.", "服务进程数，默认为 1。"),
)
@click.option(
    "--link",
    is_flag=True,
    help=say("Only print a new sign-in link, for a running service.", "只为运行中的服务输出新的登录链接。"),
)
def serve(host: str, port: int, url: str | None, workers: int, link: bool) -> None:
    address = Address(host.strip() or "127.0.0.1", origin_of(url) if url else "")
    if link:
        _print_link(address, port)
        return
    from quizzer.web import server

    shell.current_bank()  # A bank that cannot be opened is reported here, and not by a worker.
    with server.listen(address.host, port) as listener, suppress(KeyboardInterrupt):
        _print_link(address, listener.getsockname()[1])
        if not (address.is_loopback or address.is_secure):
            shell.warn(
                say(
                    "Passwords and answers cross the network unencrypted. For TLS, see docs/deployment.md.",
                    "密码和答案将以明文在网络上传输。如需 TLS，请参阅 docs/deployment.md。",
                )
            )
        click.echo(say("Ctrl-C stops the service.", "按 Ctrl-C 停止服务。"))
        server.run(listener, address, shell.extra_banks(), workers)
