"""Who may reach the server, and what they may do there."""

import ipaddress
import os
import re
import secrets
import socket
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Self
from urllib.parse import quote, urlencode, urlsplit

import flask
from werkzeug.wrappers import Response

from locuslens.core import Refusal

_LOCAL_NAMES = ("127.0.0.1", "localhost", "::1")
_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    url: str = ""
    """The address that visitors use, where that is a proxy's."""
    token: str = ""
    read_only: bool = False

    @classmethod
    def of(cls, host: str, url: str = "", *, read_only: bool = False) -> Self:
        """With a token whenever other machines can get here."""
        if url and not re.fullmatch(r"https?://[\w.-]+(:\d{1,5})?(/\w[\w.-]*)*/?", url, re.ASCII):
            raise Refusal(f"--url takes an address such as https://lab.example.org/locuslens/; got {url!r}.")
        token = os.environ.get("LOCUSLENS_TOKEN", "")
        if token and not re.fullmatch(rf"[\w-]{{{_SHORTEST_TOKEN},}}", token, re.ASCII):
            raise Refusal(f"LOCUSLENS_TOKEN needs at least {_SHORTEST_TOKEN} letters or digits.")
        if url or host not in _LOCAL_NAMES:
            token = token or secrets.token_hex(24)
        return cls(host, url and url.rstrip("/") + "/", token, read_only)

    @property
    def is_shared(self) -> bool:
        """Visitors may then be other people, who have no business with this machine's files."""
        return bool(self.token)

    @property
    def prefix(self) -> str:
        return urlsplit(self.url).path or "/"

    def address(self, port: int) -> str:
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        base = self.url or f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        return f"{base}?token={self.token}" if self.is_shared else base

    def paths(self, typed: str) -> tuple[Path, ...]:
        """Of this machine's files, as a visitor typed or pasted them, one to a line."""
        if self.is_shared:
            raise Refusal("This server is shared, so it opens no paths.")
        names = (line.strip().strip("\"'") for line in typed.splitlines())
        return tuple(Path(os.path.expanduser(name)) for name in names if name)  # noqa: PTH111 (pathlib's raises on ~nobody)

    def knows(self, name: str) -> bool:
        """A web page can point its own name at this machine, so only ours are answered. A number cannot be pointed."""
        if name in _LOCAL_NAMES or not self.is_shared:
            return name in _LOCAL_NAMES
        machine = socket.gethostname().lower()
        return name in (self.host.lower(), urlsplit(self.url).hostname, machine, f"{machine}.local") or _is_number(name)


def guard(server: flask.Flask, access: Access) -> None:
    @server.before_request
    def refuse_other_sites() -> None:
        request = flask.request
        if not access.knows(re.sub(r":\d+$", "", request.host).strip("[]").lower()):
            flask.abort(400, "LocusLens does not answer to this host name. Start it with --url and this address.")
        ours = {request.host.lower(), urlsplit(access.url).netloc.lower()} - {""}
        if request.origin is not None and request.origin.partition("://")[2].lower() not in ours:
            flask.abort(403)

    @server.before_request
    def ask_for_the_token() -> Response | None:
        if not access.is_shared:
            return None
        request = flask.request
        # Cookies ignore ports, so two servers on one machine need two names.
        cookie = f"locuslens-{request.environ['SERVER_PORT']}"
        given = request.args.get("token", request.cookies.get(cookie, ""))
        rest = [(key, value) for key, value in request.args.items(multi=True) if key != "token"]
        if not secrets.compare_digest(given.strip().encode(), access.token.encode()):
            return flask.Response(_token_form(rest), status=403)
        if "token" not in request.args:
            return None
        path = access.prefix + quote(request.path.lstrip("/"))
        response = flask.redirect(f"{path}?{urlencode(rest, safe=',:')}" if rest else path)
        secure = access.url.startswith("https:")
        response.set_cookie(cookie, access.token, path=access.prefix, secure=secure, httponly=True, samesite="Lax")
        return response

    @server.after_request
    def refuse_frames(response: flask.Response) -> flask.Response:
        response.headers.update({"X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff"})
        return response


def _is_number(name: str) -> bool:
    try:
        return bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def _token_form(view: list[tuple[str, str]]) -> str:
    kept = "".join(f'<input type="hidden" name="{escape(key)}" value="{escape(value)}">' for key, value in view)
    return (
        '<!doctype html><html lang="en"><title>LocusLens</title><link rel="icon" href="data:,">'
        '<form style="max-width: 26em; margin: 20vh auto; font: 16px system-ui"><h1>LocusLens</h1>'
        "<p>This server needs its token. The terminal that started it shows the token after <code>?token=</code>.</p>"
        f'{kept}<label>Token <input name="token" type="password" autofocus></label> <button>Open</button></form>'
    )
