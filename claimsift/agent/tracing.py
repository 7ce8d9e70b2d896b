"""LangSmith tracing sends whole answers and documents away, so a variable in the environment does not switch it on."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import tracing_v2_callback_var
from langgraph.graph import StateGraph
from langgraph.graph.state import CompiledStateGraph
from langsmith import get_tracing_context, tracing_context

_END = object()


@contextmanager
def untraced() -> Iterator[None]:
    """No tracing in this block, unless the caller is inside `langsmith.tracing_context(enabled=True)`."""
    if get_tracing_context()["enabled"]:
        yield
        return
    # With one of its old variables set and no tracer, LangChain refuses to run. An idle one satisfies it.
    is_old = os.environ.get("LANGCHAIN_TRACING") or os.environ.get("LANGCHAIN_HANDLER")
    token = tracing_v2_callback_var.set(BaseCallbackHandler() if is_old else None)  # type: ignore[arg-type]
    try:
        with tracing_context(enabled=False):
            yield
    finally:
        tracing_v2_callback_var.reset(token)


class UntracedGraph(CompiledStateGraph[Any, Any, Any, Any]):
    """Every way to run a graph goes through these two. The caller's code between the steps is traced as before."""

    def stream(self, *arguments: Any, **options: Any) -> Iterator[Any]:  # type: ignore[override]
        steps: Any = super().stream(*arguments, **options)
        try:
            while True:
                with untraced():
                    step = next(steps, _END)
                if step is _END:
                    return
                yield step
        finally:
            steps.close()

    async def astream(self, *arguments: Any, **options: Any) -> AsyncIterator[Any]:  # type: ignore[override]
        steps: Any = super().astream(*arguments, **options)
        try:
            while True:
                with untraced():
                    step = await anext(steps, _END)
                if step is _END:
                    return
                yield step
        finally:
            await steps.aclose()


class UntracedBuilder(StateGraph[Any, Any, Any, Any]):
    """Users compile it again to add a checkpointer."""

    def compile(self, *arguments: Any, **options: Any) -> CompiledStateGraph[Any, Any, Any, Any]:
        graph = super().compile(*arguments, **{"name": "claimsift", **options})
        graph.__class__ = UntracedGraph  # LangGraph offers no way to choose the class
        return graph
