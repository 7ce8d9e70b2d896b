"""The service over HTTP."""

import secrets
import socket
from collections.abc import Awaitable, Callable

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from claimsift import __version__
from claimsift.agent.pairs import CheckedPair
from claimsift.batch.lines import as_line
from claimsift.errors import ClaimsiftError, InputError
from claimsift.serve.batcher import BusyError
from claimsift.serve.service import PairRequest, RowRequest, ServedReport, Service

_OPEN_PATHS = ("/health", "/docs", "/openapi.json")  # probes and browsers send no token


class ErrorReply(BaseModel):
    detail: str


def make_app(service: Service, *, token: str | None, host: str, max_bytes: int) -> FastAPI:
    app = FastAPI(
        title="claimsift",
        version=__version__,
        redoc_url=None,
        max_body_size=max_bytes,
        telemetry={"auto_configure": False},  # nothing leaves the machine, whatever the environment says
    )
    calls = APIRouter(
        dependencies=[Depends(HTTPBearer())] if token else [],  # which gives the page a field for the token
        responses={
            413: {"description": f"The body is larger than {max_bytes:,} bytes."},
            422: {"description": "The request is unusable.", "model": ErrorReply},
            503: {"description": "The queue is full.", "model": ErrorReply},
        },
    )

    @calls.post("/verify", response_model=ServedReport)
    async def verify(row: RowRequest) -> Response:
        """Split an answer into claims and check each against the sources."""
        return _reply(await service.verify(row))

    @calls.post("/check", response_model=CheckedPair)
    async def check(pair: PairRequest) -> Response:
        """Judge a claim against its own document."""
        return _reply(await service.check(pair))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the models are loaded."""
        return {"status": "ready", "version": __version__}

    app.include_router(calls)
    app.exception_handler(RequestValidationError)(_explain_request)
    app.exception_handler(ClaimsiftError)(_explain_error)
    if token:
        _require_token(app, token)
    else:  # or a web page could reach it, by pointing its own name at this machine
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost", host])
    return app


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until Ctrl-C or SIGTERM, and then finish the requests in hand."""
    uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])


def _require_token(app: FastAPI, token: str) -> None:
    """As middleware, so that a stranger's body is never read."""

    @app.middleware("http")
    async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        has_token = scheme.lower() == "bearer" and secrets.compare_digest(given.encode("latin-1"), token.encode())
        if has_token or request.scope["path"] in _OPEN_PATHS:
            return await proceed(request)
        problem = ErrorReply(detail="This server needs its token. Send the header `Authorization: Bearer TOKEN`.")
        return _reply(problem, 401, {"WWW-Authenticate": "Bearer"})


def _reply(record: BaseModel, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(as_line(record), status, headers, JSONResponse.media_type)


async def _explain_request(_: Request, error: RequestValidationError) -> Response:
    problem = error.errors()[0]
    field = next((part for part in problem["loc"][1:2] if isinstance(part, str)), None)
    if field is None:
        detail = "The body is not a JSON object. Send one, with the header `Content-Type: application/json`."
    else:
        detail = f"The request's {field!r} is unusable: {problem['msg']}. /docs lists the fields."
    return _reply(ErrorReply(detail=detail), 422)


async def _explain_error(_: Request, error: ClaimsiftError) -> Response:
    if isinstance(error, BusyError):
        return _reply(ErrorReply(detail=str(error)), 503, {"Retry-After": "1"})
    return _reply(ErrorReply(detail=str(error)), 422 if isinstance(error, InputError) else 500)
