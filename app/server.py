"""`serve`: a model behind HTTP."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

import plansmith
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.json_rows import DECODER
from plansmith.corpus.readers.rows import RecordParser
from plansmith.files import Location
from plansmith.model import Model, load
from plansmith.views.output_formats import error_dict, to_dict

if TYPE_CHECKING:
    from fastapi import FastAPI

MOST_BYTES = 1 << 20
MOST_RECORDS = 1000
_AT_ONCE = 4096
"""A request of up to this many bytes is answered in the event loop: a thread would cost more than it."""
_RECORD = {"type": "object", "description": "A record, flat or native"}
_BODY = {"oneOf": [_RECORD, {"type": "array", "items": _RECORD, "maxItems": MOST_RECORDS}]}
_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "What `generate --json` prints. For a list, a list with a text or an error for each"
    },
    400: {"description": "The body is not JSON"},
    413: {"description": f"More than {MOST_BYTES:,} bytes or {MOST_RECORDS:,} records"},
    422: {"description": "The one record is bad, or is held back: see `error` and `held_back`"},
}


class _Answerer:
    """From the body of a request to the status and the JSON of its answer."""

    def __init__(self, model: Model, max_messages: int | None, manner: dict[str, bool]) -> None:
        self._model, self._most, self._manner = model, max_messages, manner
        self._parser = RecordParser(model.run.schema, model.run.reading())
        # Any text loads the kernels, so that the first request need not. A plug-in may refuse this one.
        with suppress(PlansmithError):
            model.generate({"triples": [["a", "b", "c"]]}, vary=manner["vary"])

    def answer(self, body: bytes) -> tuple[int, bytes]:
        try:
            rows = DECODER.decode(body.decode("utf-8-sig"))
        except (ValueError, RecursionError, PlansmithError) as fault:
            return 400, to_json(error_dict(PlansmithError(f"the body is not valid JSON in UTF-8: {fault}")))
        if not isinstance(rows, list):
            result = self._result(rows, "the record", 1)
            return 422 if "error" in result else 200, to_json(result)
        if len(rows) > MOST_RECORDS:
            return _too_large(f"{MOST_RECORDS:,} records")
        return 200, to_json([self._result(row, f"record {at}", at) for at, row in enumerate(rows, 1)])

    def _result(self, row: Any, place: str, number: int) -> dict[str, Any]:
        try:
            record = self._parser.record(row, place, number)
            return to_dict(self._model.write(record, self._most, None, **self._manner))
        except PlansmithError as error:
            return error_dict(error)


def _too_large(limit: str) -> tuple[int, bytes]:
    return 413, to_json({"error": f"a request may hold at most {limit}"})


def web_app(
    run: Model | Location,
    max_messages: int | None = None,
    *,
    everything: bool = False,
    vary: bool = False,
    strict: bool = False,
) -> "FastAPI":
    """The application that `serve` runs, to mount in your own or to give to any ASGI server.

    >>> sorted(web_app("runs/towns").openapi()["paths"])
    ['/generate', '/health']
    """
    try:
        from fastapi import FastAPI, Request, Response
        from fastapi.concurrency import run_in_threadpool
    except ImportError:
        raise PlansmithError("serving needs FastAPI and uvicorn: pip install 'plansmith[serve]'") from None

    model = run if isinstance(run, Model) else load(run)
    answer = _Answerer(model, max_messages, {"everything": everything, "vary": vary, "strict": strict}).answer
    app = FastAPI(title="Plansmith", version=plansmith.__version__, redoc_url=None)
    body_schema = {"requestBody": {"required": True, "content": {"application/json": {"schema": _BODY}}}}

    @app.post("/generate", responses=_RESPONSES, openapi_extra=body_schema)
    async def generate(request: Request) -> Response:
        """The text for one record, or for each of a list."""
        body = b""
        while len(body) <= MOST_BYTES:
            message = await request.receive()
            body += message.get("body", b"")
            if not message.get("more_body"):
                break
        if len(body) > MOST_BYTES:
            status, content = _too_large(f"{MOST_BYTES:,} bytes")
        else:
            status, content = answer(body) if len(body) <= _AT_ONCE else await run_in_threadpool(answer, body)
        return Response(content, status, media_type="application/json")

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is ready."""
        return {"status": "ok"}

    return app


def serve(
    run: Model | Location,
    host: str = "127.0.0.1",
    port: int = 8080,
    max_messages: int | None = None,
    **manner: bool,
) -> None:
    """Answer `POST /generate` until stopped. It takes the options of `web_app`, and has no authentication.

    >>> serve("runs/towns", port=8080, strict=True)  # doctest: +SKIP
    """
    app = web_app(run, max_messages, **manner)
    import uvicorn

    uvicorn.run(app, host=host, port=port, access_log=False)
