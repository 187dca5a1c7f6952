"""What networkx says about a graph: the reference that the centralities must equal.

Reads {"nodes": N, "edges": [[caller, callee], ...]} on standard input, and prints one object per node.
"""

from __future__ import annotations

import json
import sys

import networkx as nx  # type: ignore[import-untyped]

# The public pagerank needs SciPy. This is networkx's own implementation of it in plain Python.
from networkx.algorithms.link_analysis.pagerank_alg import _pagerank_python  # type: ignore[import-untyped]


def harmonic_into(graph: nx.Graph) -> dict[int, float]:
    others = max(1, len(graph) - 1)
    return {node: total / others for node, total in nx.harmonic_centrality(graph).items()}


def centralities(node_count: int, edges: list[tuple[int, int]]) -> list[dict[str, float]]:
    graph = nx.DiGraph()
    graph.add_nodes_from(range(node_count))
    graph.add_edges_from((caller, callee) for caller, callee in edges if caller != callee)
    reverse = graph.reverse()
    columns = {
        "harmonic": harmonic_into(reverse),
        "harmonic_in": harmonic_into(graph),
        "bidirectional_harmonic": harmonic_into(graph.to_undirected()),
        "pagerank": _pagerank_python(graph, alpha=0.85, tol=1e-12 / max(1, node_count), max_iter=1000),
        "betweenness": nx.betweenness_centrality(graph),
        "in_degree": graph.in_degree,
        "out_degree": graph.out_degree,
        "degree": graph.degree,
    }
    rows = []
    for node in graph:
        reached = nx.single_source_shortest_path_length(graph, node).values()
        callers = nx.single_source_shortest_path_length(reverse, node, cutoff=3).values()
        row = {name: column[node] for name, column in columns.items()}
        row["distance_discount"] = sum(0.8**distance for distance in reached if distance > 0)
        row["harmonic_sum"] = sum(1 / distance for distance in reached if distance > 0)
        row["true_in_degree"] = sum(0.8 ** (distance - 1) for distance in callers if distance > 0)
        rows.append(row)
    return rows


if __name__ == "__main__":
    given = json.load(sys.stdin)
    json.dump(centralities(given["nodes"], given["edges"]), sys.stdout)
