"""The matching that draws are handed, as `rules` may use only the standard library."""

from __future__ import annotations

from collections.abc import Mapping

from rules.draws import Meeting


def cheapest_pairs(costs: Mapping[Meeting, int]) -> list[Meeting]:
    """Make as many of the allowed pairs as can be made at once, at the least total cost."""
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from((*pair, cost) for pair, cost in costs.items())
    return sorted((min(pair), max(pair)) for pair in networkx.min_weight_matching(graph))
