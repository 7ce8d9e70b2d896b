"""The service as an agent's tools, by the Model Context Protocol."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from claimsift import __version__
from claimsift.agent.pairs import CheckedPair
from claimsift.errors import ClaimsiftError
from claimsift.records import ContextItem, Evidence
from claimsift.serve.service import PairRequest, RowRequest, ServedReport, Service

Subject = Annotated[str | None, Field(description="The name of what the text is about.")]


class Found(BaseModel):
    passages: list[Evidence]


def make_server(service: Service) -> MCPServer:
    """The models load at the first call, since clients give up on a server that is slow to start."""
    server = MCPServer("claimsift", version=__version__, log_level="WARNING")
    index, settings = service.verifier.index, service.verifier.settings
    local = ToolAnnotations(read_only_hint=True, open_world_hint=False)

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=settings.web))
    async def verify(
        answer: Annotated[str, Field(description="The text to fact-check.")],
        question: Annotated[str | None, Field(description="The question that it answers.")] = None,
        history: Annotated[list[str] | None, Field(description="The turns before the question, oldest first.")] = None,
        subject: Subject = None,
        context: Annotated[
            list[str | ContextItem] | None, Field(description="Passages to use in place of the server's sources.")
        ] = None,
        claims: Annotated[list[str] | None, Field(description="The answer's claims, if it is already split.")] = None,
        private: Annotated[bool, Field(description="Keep it off the web.")] = False,
    ) -> ServedReport:
        """Fact-check a text against trusted sources. Each of its claims comes back supported, refuted or no_evidence,
        with a quote and a link. `feedback` says what to correct. A null verdict is a failure, and has an `error`."""
        passages = None if context is None else [own if isinstance(own, str) else own.model_dump() for own in context]
        row = {"answer": answer, "question": question, "subject": subject, "claims": claims, "private": private}
        with _explained():
            return await service.verify(RowRequest.model_validate(row | {"context": passages, "history": history}))

    @server.tool(annotations=local)
    async def check(
        doc: Annotated[str, Field(description="The document's text, of any length.")],
        claim: Annotated[str, Field(description="One statement.")],
    ) -> CheckedPair:
        """Judge one claim against one document: supported, refuted or no_evidence, with the quote that decides."""
        with _explained():
            return await service.check(PairRequest(doc=doc, claim=claim))

    if index is None:
        return server

    @server.tool(annotations=local)
    async def search(
        text: Annotated[str, Field(description="A claim, or words to look for.")],
        subject: Subject = None,
        limit: Annotated[int, Field(ge=1, le=100, description="The most passages to return.")] = 10,
    ) -> Found:
        """Search the trusted documents. Returns verbatim passages, best first, each with its place and a link."""
        with _explained():
            found = await asyncio.to_thread(index.search, text, subject, limit)
        return Found(passages=[Evidence.quoting(passage, "neutral") for passage in found])

    return server


@contextmanager
def _explained() -> Iterator[None]:
    """The SDK tells the agent the message of a ToolError only."""
    try:
        yield
    except ClaimsiftError as error:
        raise ToolError(str(error)) from error
