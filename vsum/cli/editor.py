"""The editor's web app. It serves one result and its video, to its own page alone."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route

from vsum.core.edits import EDITS, Edits
from vsum.core.errors import VsumError
from vsum.core.files import write_json
from vsum.core.progress import notice
from vsum.export import EXPORTS
from vsum.export.report import SHARED_SIDE, page
from vsum.export.videos import encode, playable_name
from vsum.media.facts import plays_in_browsers
from vsum.pipeline import Analysis
from vsum.pipeline.batch import refresh, store
from vsum.pipeline.ledger import ANALYSIS, Ledger

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Editor:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.footage = Analysis.load(folder / ANALYSIS).open()
        self.video = (
            self.footage.recording.path if plays_in_browsers(self.footage.recording) else self._preview()
        )

    def app(self, secret: str) -> Starlette:
        routes = [
            self._route(
                "/", "GET", lambda _: self._page(self._analysis().edited(Edits.beside(self.folder)))
            ),
            self._route("/video", "GET", lambda _: FileResponse(self.video)),
            self._route("/edits", "PUT", self._save),
            self._route("/render", "POST", self._render),
        ]
        # A site that points its own name at this address is still another host.
        hosts = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
        return Starlette(routes=[Mount(f"/{secret}", routes=routes)], middleware=[hosts])

    def _route(self, path: str, method: str, answer: Callable[[bytes], Response]) -> Route:
        async def endpoint(request: Request) -> Response:
            own = f"http://{request.headers['host']}"
            foreign = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
            if foreign or request.headers.get("origin", own) != own:
                return PlainTextResponse("Only the editor's own page may ask.", 403)
            try:
                response = await run_in_threadpool(answer, await request.body())
            except (VsumError, json.JSONDecodeError) as error:
                response = PlainTextResponse(str(error), 400)
            response.headers.update(HEADERS)
            return response

        return Route(path, endpoint, methods=[method])

    def _analysis(self) -> Analysis:
        """Read each time, because `vsum infer` may have run meanwhile."""
        return replace(Analysis.stored(self.folder / ANALYSIS), footage=self.footage)

    def _page(self, analysis: Analysis) -> Response:
        text = "".join(page(analysis, self.footage, "video", with_summary=False, editing=True))
        return HTMLResponse(text.encode(errors="backslashreplace"))

    def _save(self, body: bytes) -> Response:
        edits = Edits.of(json.loads(body))
        analysis = self._analysis().edited(edits)  # first, so that an edit that cannot hold is not saved
        write_json(self.folder / EDITS, msgspec.to_builtins(edits))
        return self._page(analysis)

    def _render(self, _: bytes) -> Response:
        with Ledger.locked(self.folder) as ledger:
            analysis = store(None, self.footage.recording.path, ledger, ledger.source("analysis") or "")
            refresh(analysis, ledger, {"summary", "report", *ledger.made.keys() & EXPORTS.keys()})
        return PlainTextResponse(f"Rendered into {self.folder}.")

    def _preview(self) -> Path:
        analysis = self._analysis()
        path = self.folder / playable_name(analysis, "preview")
        with Ledger.locked(self.folder) as ledger:
            if not ledger.is_done("preview", self.footage.key):
                notice("Making a preview copy, because browsers cannot play this video")
                ledger.make_room("preview", path)
                encode(self.footage, [(0, analysis.video.frames)], path, SHARED_SIDE)
                ledger.finish("preview", self.footage.key, [path])
        return path
