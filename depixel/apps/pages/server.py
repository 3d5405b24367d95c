"""The editor's HTTP server, for this machine and for whoever has its address.

Other programs and web sites can reach a local port too. The token keeps them out, and the check of
Host keeps out a site that points its own name at 127.0.0.1.
"""

import json
import os
import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from depixel.apps.pages.editor import LARGEST_PICTURE, Editor
from depixel.conversion.jobs import attempt
from depixel.errors import DepixelError, OutputError, cause

HOST = "127.0.0.1"

LARGEST_REQUEST = 1 << 22
"""Bytes: room for about forty thousand hints. A picture comes on top of that, in base64."""

_ACTIONS = "/open", "/files", "/draw", "/places", "/download", "/save"


class Server(ThreadingTCPServer):
    """It listens once it is made. Port 0 takes any free one."""

    daemon_threads = True  # so that neither a long trace nor an idle browser delays the end
    # A port stays blocked for a minute after use. On Windows this flag would let others share it.
    allow_reuse_address = os.name != "nt"

    def __init__(self, editor: Editor, port: int = 0) -> None:
        self.editor, self.token = editor, secrets.token_urlsafe(24)
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise OutputError(f"cannot listen on port {port}: {cause(error)}") from error
        self.host = f"{HOST}:{self.server_address[1]}"
        self.address = f"http://{self.host}/?token={self.token}"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError):  # the browser has gone away
            super().handle()

    def parse_request(self) -> bool:
        """Every request passes here, whatever its method and path."""
        if not super().parse_request():
            return False
        self.path, _, query = self.path.partition("?")
        has_token = secrets.compare_digest(query.encode(), f"token={self.server.token}".encode())
        # A browser leaves out the port that HTTP implies.
        hosts = [self.server.host], [self.server.host.removesuffix(":80")]
        if has_token and self.headers.get_all("Host") in hosts:
            return True
        self._reply(HTTPStatus.FORBIDDEN, "open the address that depixel edit printed")
        return False

    def do_GET(self) -> None:
        if self.path == "/":
            self._reply(HTTPStatus.OK, self.server.editor.page(), "text/html")
        else:
            self._reply(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path not in _ACTIONS:
            return self._reply(HTTPStatus.NOT_FOUND, "there is no such action")
        if not (length.isascii() and length.isdigit()):
            return self._reply(HTTPStatus.LENGTH_REQUIRED, "the request must state its length")
        if float(length) > LARGEST_REQUEST + (self.path == "/open") * LARGEST_PICTURE * 4 / 3:
            return self._reply(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "the request is too large")
        message = None
        with suppress(ValueError, RecursionError):
            message = json.loads(self.rfile.read(int(length)))
        if not isinstance(message, dict):
            return self._reply(HTTPStatus.BAD_REQUEST, "the request must be a JSON object")
        errors: list[DepixelError] = []
        with attempt(errors.append):
            answer = json.dumps(getattr(self.server.editor, self.path[1:])(message))
        if errors:
            return self._reply(HTTPStatus.UNPROCESSABLE_ENTITY, str(errors[0]))
        self._reply(HTTPStatus.OK, answer, "application/json")

    def _reply(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        body = text.encode(errors="replace")
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("X-Frame-Options", "DENY")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal stays quiet."""
