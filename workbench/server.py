"""Serves the page on loopback, to the one browser that has its address."""

import os
import secrets
import socket
import threading
import zlib
from pathlib import Path
from typing import Any

import uvicorn
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from trionfi.base.problems import TrionfiError, refusal
from trionfi.base.text import READABLE
from trionfi.engine.rules.inheritance.files import find_variant
from trionfi.workbench.folder import Folder
from trionfi.workbench.runs import Runs
from trionfi.workbench.tables import Tables

_LOOPBACK = "127.0.0.1"
_MOST_BYTES = 2**20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Workbench:
    def __init__(self, root: Path, port: int | None = None) -> None:
        self._folder, self._token = Folder(root), secrets.token_urlsafe(24)
        self._runs = Runs(self._folder)
        # A browser keeps unsaved text by the port, so a folder has the same one each time.
        port = 20_000 + zlib.crc32(os.fsencode(self._folder.root)) % 10_000 if port is None else port
        try:
            self.socket = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            mend = "If a workbench is open for this folder, use that. Otherwise give another --port."
            raise refusal(f"cannot listen on port {port}: {error.strerror}", mend) from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._host = f"{_LOOPBACK}:{self.socket.getsockname()[1]}"
        self.address = f"http://{self._host}/{self._token}/"
        self.server = uvicorn.Server(uvicorn.Config(self._app(), log_level="warning", lifespan="off"))

    def serve(self) -> None:
        try:
            self.server.run([self.socket])
        finally:
            self._runs.stop()

    def _app(self) -> Starlette:
        folder, runs, tables = self._folder, self._runs, Tables(self._folder)
        # The calls of one row take turns. So saving never waits for an opponent, or for a chart.
        rows: list[list[Any]] = [
            [folder.games, folder.read, folder.create, folder.save],
            [folder.explain, folder.check, folder.complete, folder.hover],
            [folder.examples, tables.play, tables.why, tables.example, tables.watch, tables.parting],
            [runs.runs, runs.compare, runs.stop],
            [runs.results],
        ]
        locks = [threading.Lock() for _ in rows]
        calls = [self._route(call, lock) for row, lock in zip(rows, locks, strict=True) for call in row]
        page = Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
        guard = Middleware(BaseHTTPMiddleware, dispatch=self._guard)
        return Starlette(routes=[Mount(f"/{self._token}", routes=[*calls, page])], middleware=[guard])

    async def _guard(self, request: Request, go_on: RequestResponseEndpoint) -> Response:
        headers, token = request.headers, request.scope["path"].lstrip("/").partition("/")[0]
        origins = None, f"http://{self._host}"
        is_ours = headers.get("host") == self._host and headers.get("origin") in origins
        if not (is_ours and secrets.compare_digest(token.encode(), self._token.encode())):
            return PlainTextResponse("Open the address that `trionfi workbench` printed.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _MOST_BYTES:
            return JSONResponse({"error": "This is too much text for a rules file."}, 413)
        response = await go_on(request)
        response.headers.update(_HEADERS)
        return response

    def _route(self, call: Any, lock: threading.Lock) -> Route:
        """The body is a JSON object of the call's arguments, which are checked against its annotations."""
        checked = TypeAdapter[Any](call)
        readable = self._folder.root, find_variant("war").parent.resolve()

        def answer(body: bytes) -> Response:
            READABLE.set(readable)
            try:
                with lock:
                    return Response(to_json(checked.validate_json(body)), media_type="application/json")
            except (TrionfiError, OSError, ValidationError) as error:
                return JSONResponse({"error": str(error).replace(f"{self._folder.root}{os.sep}", "")}, 400)

        async def endpoint(request: Request) -> Response:
            return await run_in_threadpool(answer, await request.body())

        return Route(f"/api/{call.__name__}", endpoint, methods=["POST"])
