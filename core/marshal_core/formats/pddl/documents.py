"""The domains and problems that files define, and the order in which they build on each other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from marshal_core.formats.pddl.syntax import Group, Source, Token, as_group, fault, parse

LINKS = (":domain", ":extends", ":situation")


@dataclass(eq=False)
class Document:
    """One "(define ...)". A situation counts as a problem."""

    node: Group
    name: Token
    is_domain: bool
    sections: list[Group]

    def find(self, *keywords: str) -> list[Group]:
        return [section for section in self.sections if section.head in keywords]

    @property
    def needs(self) -> list[Token]:
        """The names of the documents that this one builds on."""
        return [item for link in self.find(*LINKS) for item in link.items[1:] if isinstance(item, Token)]


def documents_in(source: Source) -> list[Document]:
    if not (documents := list(_documents(source))):
        raise source.error(0, "Expected “(define (domain ...” or “(define (problem ...”.")
    return documents


def in_order(documents: Iterable[Document]) -> list[Document]:
    """Domains before problems and each after those that it extends, whatever order they came in."""
    waiting = sorted(documents, key=lambda d: (not d.is_domain, d.node.source.path.name, d.node.source.path))
    ordered = []
    while waiting:
        domains = {document.name.key for document in waiting if document.is_domain}
        free = (d for d in waiting if domains.isdisjoint({n.key for n in d.needs} - {d.name.key}))
        first = next(free, waiting[0])
        ordered.append(first if first.is_domain else waiting[0])
        waiting.remove(ordered[-1])
    return ordered


def _documents(source: Source) -> Iterator[Document]:
    for node in parse(source):
        group = as_group(node, "a definition")
        if group.head.startswith(":"):
            raise fault(group, "This section stands outside any “(define ...)”.")
        if group.head != "define":
            continue  # Lisp, such as (in-package :ap)
        title = group.items[1] if len(group.items) > 1 else group
        if not isinstance(title, Group) or title.head not in ("domain", "problem", "situation"):
            raise fault(title, "Expected “(domain NAME)” or “(problem NAME)” after “define”.")
        sections = [as_group(item, "a section") for item in group.items[2:]]
        for section in sections:
            if not section.head.startswith(":"):
                raise fault(section, "Expected a section such as “(:init”. Is there a “)” too many above?")
        yield Document(group, title.token(1, "a name"), title.head == "domain", sections)
