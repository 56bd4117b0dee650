import random
from itertools import permutations, product

import pytest

from marshal_core.model.nest import Edge, Graph, Measures, Node
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.macfac import FeatureStage, mac_fac

WORDS = Measures(words=True)


def random_graph(name, rng, size, density=2.0):
    """With loops, repeated edges and many ties."""
    nodes = [
        Node(
            f"n{n}",
            rng.choice(["task", "task", "data"]),
            {"name": rng.choice("abc"), "text": rng.choice("xyz")},
        )
        for n in range(size)
    ]
    count = int(density * size * rng.random()) + size // 2
    edges = [
        Edge(rng.choice(nodes).id, rng.choice(nodes).id, rng.choice(["flow", "flow", "part"]))
        for _ in range(count)
    ]
    return Graph(name, tuple(nodes), tuple(edges))


def score(query, case, mapping):
    ours, theirs = ({node.id: node for node in graph.nodes} for graph in (query, case))
    local = {}
    for a, b in mapping.items():
        assert ours[a].type == theirs[b].type
        one, other = set(ours[a].semantic.values()), set(theirs[b].semantic.values())
        same = ours[a].semantic["name"] == theirs[b].semantic["name"]
        local[a] = (same + len(one & other) / len(one | other)) / 2
    offered = {(edge.source, edge.target, edge.type) for edge in case.edges}
    kept = [e for e in query.edges if (mapping.get(e.source), mapping.get(e.target), e.type) in offered]
    assert len(set(mapping.values())) == len(mapping)
    total = sum(local.values()) + sum(local[e.source] + local[e.target] for e in kept) / 2
    return total / max(len(query.nodes) + len(query.edges), 1)


def brute_force(query, case):
    options = []
    for kind in ("task", "data"):
        ours, theirs = ([node.id for node in graph.nodes if node.type == kind] for graph in (query, case))
        if len(ours) <= len(theirs):
            options.append(
                [dict(zip(ours, chosen, strict=True)) for chosen in permutations(theirs, len(ours))]
            )
        else:
            options.append(
                [dict(zip(chosen, theirs, strict=True)) for chosen in permutations(ours, len(theirs))]
            )
    return max(score(query, case, tasks | data) for tasks, data in product(*options))


@pytest.mark.parametrize("seed", range(8))
def test_the_search_finds_and_proves_what_brute_force_finds(seed):
    rng = random.Random(seed)
    cases = [random_graph(f"g{n}", rng, rng.randrange(8), density=4) for n in range(25)]
    query, library = (
        random_graph("query", rng, rng.randrange(3, 8), density=4),
        Library(cases, measures=WORDS),
    )
    best = [brute_force(query, case) for case in cases]
    for effort, max_pms in ((100_000, 2000), (1, 2000), (400, 1)):
        for case, optimum, match in zip(
            cases, best, library.compare(query, [c.id for c in cases], effort, max_pms), strict=True
        ):
            assert match.similarity == pytest.approx(score(query, case, match.mapping), abs=1e-5)
            assert match.similarity - 1e-5 <= optimum <= match.bound + 1e-4
            assert match.proven or effort < 100_000
    found = library.retrieve(query, 5, seconds=None)
    assert found.proven
    assert [match.similarity for match in found.matches] == pytest.approx(sorted(best)[::-1][:5], abs=1e-4)


def test_with_no_time_there_are_still_mappings_and_they_are_not_called_proven():
    rng = random.Random(0)
    library = Library([random_graph(f"g{n}", rng, 25, density=5) for n in range(30)], measures=WORDS)
    query = library.cases["g0"]
    found = library.retrieve(query, 4, seconds=0)
    assert not found.proven
    assert len(found.matches) == 4
    for match in found.matches:
        assert match.case != "g0"
        assert match.similarity == pytest.approx(
            score(query, library.cases[match.case], match.mapping), abs=1e-5
        )


def test_a_library_that_followed_edits_answers_as_a_fresh_one():
    rng, library = random.Random(1), Library()
    for _ in range(60):
        graph = random_graph(f"g{rng.randrange(25)}", rng, rng.randrange(1, 7))
        nodes = [Node(n.id, n.type, n.semantic | {"mass": rng.randrange(100)}) for n in graph.nodes]
        library.update([Graph(graph.id, tuple(nodes), graph.edges)], removed=[f"g{rng.randrange(40)}"])
        query = rng.choice(list(library.cases.values()))
        ours, fresh = (
            each.retrieve(query, 4, seconds=None) for each in (library, Library(library.cases.values()))
        )
        assert [m.similarity for m in ours.matches] == pytest.approx(
            [m.similarity for m in fresh.matches], abs=1e-4
        )


def test_mac_fac_finds_a_near_copy_among_few_candidates():
    rng = random.Random(2)
    cases = [random_graph(f"g{n}", rng, 9) for n in range(60)]
    query = Graph("query", cases[7].nodes, cases[7].edges[1:])
    found = mac_fac(Library(cases), FeatureStage(cases), query, k=1, size=3)
    assert [(m.case, m.similarity) for m in found.matches] == [("g7", 1)]
    assert not found.proven
