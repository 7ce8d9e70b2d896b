"""The state machine.

decompose → write_queries → retrieve → judge → report
                 ↑                        │
                 └─ undecided claims, while sources, steps and budget last
"""

from typing import Any

from langgraph.graph import END, START
from langgraph.graph.state import CompiledStateGraph

from claimsift.agent.nodes import Nodes
from claimsift.agent.state import Request, Result, State
from claimsift.agent.tracing import UntracedBuilder


def build_graph(nodes: Nodes) -> CompiledStateGraph[Any, Any, Any, Any]:
    graph = UntracedBuilder(State, input_schema=Request, output_schema=Result)
    for name in ("decompose", "write_queries", "retrieve", "judge", "report"):
        graph.add_node(name, getattr(nodes, name))
    graph.add_edge(START, "decompose")
    graph.add_edge("decompose", "write_queries")
    graph.add_edge("write_queries", "retrieve")
    graph.add_edge("retrieve", "judge")
    graph.add_conditional_edges("judge", nodes.after_judge, ["write_queries", "report"])
    graph.add_edge("report", END)
    return graph.compile()
