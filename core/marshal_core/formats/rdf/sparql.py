"""A revision as a SPARQL 1.1 update."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from marshal_core.formats.rdf.revision import Revision
from marshal_core.formats.rdf.triples import Triple, Value, in_order, is_blank, term


def update_text(revision: Revision) -> str:
    return ";\n".join(_operations(revision))


def _operations(revision: Revision) -> Iterator[str]:
    if revision.moves:
        pairs = "".join(f"    ({term(old)} {term(new)})\n" for old, new in sorted(revision.moves.items()))
        for pattern in ("{} ?p ?o", "?s {} ?o", "?s ?p {}"):
            old, new = pattern.format("?old"), pattern.format("?new")
            where = f"  VALUES (?old ?new) {{\n{pairs}  }}\n  {old}\n"
            yield f"DELETE {{ {old} }} INSERT {{ {new} }} WHERE {{\n{where}}}\n"
    roots = in_order(revision.removed)
    # An update cannot name a blank node, so each is found by all that is said of it.
    for root in (root for root in roots if is_blank(root[0]) or is_blank(root[2])):
        tree = revision.removed[root]
        pattern = _block(tree, _variable)
        blanks = sorted({_variable(value) for triple in tree for value in triple if is_blank(value)})
        tests = " && ".join(f"isBlank({variable})" for variable in blanks)
        yield f"DELETE {{\n{pattern}}} WHERE {{\n{pattern}  FILTER ({tests})\n}}\n"
    if plain := [root for root in roots if not (is_blank(root[0]) or is_blank(root[2]))]:
        yield f"DELETE DATA {{\n{_block(plain, _constant)}}}\n"
    if revision.added:
        yield f"INSERT DATA {{\n{_block(in_order(revision.added), _constant)}}}\n"


def _block(triples: Iterable[Triple], spell: Callable[[Value], str]) -> str:
    return "".join(f"  {' '.join(map(spell, triple))} .\n" for triple in triples)


def _constant(value: Value) -> str:
    return str(term(value))


def _variable(value: Value) -> str:
    return f"?{value[2:]}" if isinstance(value, str) and is_blank(value) else _constant(value)
