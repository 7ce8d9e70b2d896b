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
    graph.add_sequence([nodes.decompose, nodes.write_queries, nodes.retrieve, nodes.judge])
    graph.add_node(nodes.report)
    graph.add_edge(START, "decompose")
    graph.add_conditional_edges("judge", nodes.after_judge, ["write_queries", "report"])
    graph.add_edge("report", END)
    return graph.compile()
