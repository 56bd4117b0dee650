"""Changes to RDF sources as a SPARQL 1.1 update."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

import pyoxigraph as ox

from marshal_core.formats.rdf.revision import Revision
from marshal_core.formats.rdf.triples import Triple, Value, in_order, is_blank, quoted, term

_Around = Mapping[Value, list[Triple]]  # the triples that each blank node is in
_PATTERNS = ("{} ?p ?o", "?s {} ?o", "?s ?p {}")


def update_text(revision: Revision) -> str:
    """The update. Only for sources with triple terms does it need SPARQL 1.2."""
    return ";\n".join(_operations(revision))


def _operations(revision: Revision) -> Iterator[str]:
    if revision.moves:
        pairs = "".join(f"    ({term(old)} {term(new)})\n" for old, new in sorted(revision.moves.items()))
        yield from _renames(pairs, _PATTERNS)
        if any(isinstance(triple[2], ox.Triple) for triple in revision.moved):
            yield from _renames(pairs, (f"?r ?q <<( {pattern} )>>" for pattern in _PATTERNS))
    changed = {*revision.removed, *revision.added}
    around: dict[Value, list[Triple]] = defaultdict(list)
    if any(_old_blank_nodes(revision, triple) for triple in changed):
        for triple in (*revision.triples(), *revision.removed):
            for node in _old_blank_nodes(revision, triple):
                around[node].append(triple)
    done: set[Triple] = set()
    # An update cannot name a blank node, so each is found by what is said of it.
    for triple in in_order(changed):
        if triple not in done and (nodes := _old_blank_nodes(revision, triple)):
            part = _connected(revision, nodes, changed, around)
            done |= part
            yield _change_by_pattern(revision, part, done, around)
    for verb, triples in (("DELETE", revision.removed), ("INSERT", revision.added)):
        if plain := in_order(triples.keys() - done):
            yield f"{verb} DATA {{\n{_block(plain, lambda value: str(term(value)))}}}\n"


def _renames(pairs: str, patterns: Iterable[str]) -> Iterator[str]:
    for pattern in patterns:
        old, new = pattern.format("?old"), pattern.format("?new")
        where = f"  VALUES (?old ?new) {{\n{pairs}  }}\n  {old}\n"
        yield f"DELETE {{ {old} }} INSERT {{ {new} }} WHERE {{\n{where}}}\n"


def _old_blank_nodes(revision: Revision, triple: Triple) -> list[str]:
    nodes = (triple[0], triple[2])
    return [n for n in nodes if isinstance(n, str) and is_blank(n) and not revision.is_new(n)]


def _connected(revision: Revision, nodes: list[str], changed: set[Triple], around: _Around) -> set[Triple]:
    """The changed triples that blank nodes join to some nodes."""
    part: set[Triple] = set()
    while nodes:
        for triple in around[nodes.pop()]:
            if triple in changed and triple not in part:
                part.add(triple)
                nodes += _old_blank_nodes(revision, triple)
    return part


def _change_by_pattern(revision: Revision, part: set[Triple], done: set[Triple], around: _Around) -> str:
    nodes = sorted({node for triple in part for node in _old_blank_nodes(revision, triple)})
    known = {t for node in nodes for t in around[node] if t not in revision.added}
    pattern = in_order(known - (done - part))
    blanks = sorted({node for triple in pattern for node in _old_blank_nodes(revision, triple)})
    tests = [f"isBlank({_variable(node)})" for node in blanks]
    # A node of which more is said is another one.
    for node in nodes:
        links = ", ".join(sorted(str(term(link)) for link in revision.graph.about.get(node, ())))
        tests.append(f"NOT EXISTS {{ {_variable(node)} ?p ?o FILTER (?p NOT IN ({links})) }}")
    changes = (("DELETE", part & revision.removed.keys()), ("INSERT", part & revision.added.keys()))
    head = "".join(f"{verb} {{\n{_block(in_order(some), _variable)}}} " for verb, some in changes if some)
    return f"{head}WHERE {{\n{_block(pattern, _variable)}  FILTER ({' && '.join(tests)})\n}}\n"


def _block(triples: Iterable[Triple], spell: Callable[[Value], str]) -> str:
    return "".join(f"  {' '.join(map(spell, triple))} .\n" for triple in triples)


def _variable(value: Value) -> str:
    if isinstance(value, ox.Triple):
        return f"<<( {' '.join(map(_variable, quoted(value)))} )>>"
    return f"?{value[2:]}" if isinstance(value, str) and is_blank(value) else str(term(value))
