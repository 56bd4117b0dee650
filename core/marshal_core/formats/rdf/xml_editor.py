"""Making a change in the text of an RDF/XML file, in the file's own layout."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyoxigraph as ox

from marshal_core.formats.placing import chosen_by
from marshal_core.formats.rdf.file_change import (
    Description,
    FileChange,
    Splice,
    Unplaceable,
    space_before,
    spliced,
)
from marshal_core.formats.rdf.graph import TYPE, split
from marshal_core.formats.rdf.triples import Triple, Value, is_blank
from marshal_core.formats.rdf.xml_style import LOCAL_NAME, XmlStyle, in_attribute, in_text
from marshal_core.formats.rdf.xml_syntax import ABOUT, DESCRIPTION, ID, RESOURCE, Attribute, Element, XmlText

_COMMENT_AFTER = re.compile(r"(?:[ \t]*<!--(?:(?!-->)[^\r\n])*-->(?=[ \t]*[\r\n]))?")
_BETWEEN_TAGS = re.compile(r"(?<=>)\s*\n[ \t]*(?=<)")


def edit_xml(text: str, triples: Sequence[Triple], change: FileChange) -> str:
    """The text with the change made. `triples` are what the library read in it."""
    return _XmlEditor(XmlText(text, triples), change).edited()


class _XmlEditor:
    """The splices that make one change in an RDF/XML text, as they are gathered."""

    def __init__(self, xml: XmlText, change: FileChange) -> None:
        self._xml, self._text, self._change = xml, xml.text, change
        self._style = XmlStyle(xml, change)
        self._splices: list[Splice] = []
        self._gone = change.removed | change.repeated
        self._additions: dict[Element, list[tuple[str, Value]]] = defaultdict(list)
        self._dropped: set[Element] = set()  # with all that is in them, but for the nodes that are lifted out
        self._lifted: dict[Element, None] = {}
        self._typed: dict[Triple, list[Element]] = defaultdict(list)
        self._names: dict[Element, str] = {}

    def edited(self) -> str:
        change, xml = self._change, self._xml
        subjects = {triple[0] for triple in (*self._gone, *change.replaced)}
        touched = [e for e in xml.elements if e.subject in subjects or (e.triple and e.triple[0] in subjects)]
        for element in xml.elements:
            if element.triple and element.triple[1] == TYPE:
                self._typed[element.triple].append(element)
        new = self._find_hosts()
        for element in touched:
            self._edit(element)
        self._rename()
        emptied = [e for e in touched if e.is_node and e.parent is xml.root and not self._has_content(e)]
        for node in emptied:
            if self._lost_something(node) and not self._types_alone(node):
                self._dropped.add(node)
        for element in sorted(self._dropped, key=lambda element: element.start):
            self._lift_from(element)
        for element, said in self._additions.items():
            self._add_to(element, said)
        self._splices += [
            splice for element, name in self._names.items() for splice in _renamed(element, name)
        ]
        self._add_nodes(new)
        self._cut_and_lift()
        return spliced(self._text, self._splices + self._style.new_namespaces())

    def _find_hosts(self) -> dict[str, Description]:
        """Note the element that each addition joins, and return what needs elements of its own."""
        moves, described, new = self._change.moves, defaultdict(list), {}
        for element in self._xml.elements:
            if element.subject and (element.is_node or element.children):
                described[moves.get(element.subject, element.subject)].append(element)
        outermost = set(self._xml.nodes)
        for subject, said in self._change.added.items():
            # An element that only mentions a term, within another's, is no place to describe it.
            hosts = [e for e in described[subject] if e.children or ID in e.attributes or e in outermost]
            if hosts:
                host = max(
                    hosts,
                    key=lambda each: (
                        not is_blank(subject) and each.parent is self._xml.root and bool(each.children),
                        len(each.children),
                    ),
                )
                self._additions[host] += [(link, value) for link, values in said.items() for value in values]
            elif not is_blank(subject):
                new[subject] = said
        return new

    def _edit(self, element: Element) -> None:
        change, style, triple = self._change, self._style, element.triple
        for attribute in element.attributes.values():
            if attribute.triple in self._gone or (attribute.triple in change.replaced and attribute.triple):
                self._edit_attribute(element, attribute)
        if triple is None:
            return
        if element.is_node:
            if triple in change.replaced:
                self._retype(element, str(change.replaced[triple]))
            elif triple in change.removed:
                self._names[element] = style.tag(DESCRIPTION, element)
        elif triple in change.replaced:
            self._replace(element, triple, change.replaced[triple])
        elif triple in self._gone:
            self._dropped.add(element)

    def _edit_attribute(self, element: Element, attribute: Attribute) -> None:
        assert attribute.triple is not None
        _, link, old = attribute.triple
        new = self._change.replaced.get(attribute.triple)
        if isinstance(new, str) and link == TYPE:
            self._splices.append(Splice(*attribute.value_span, self._style.address(new, element)))
        elif isinstance(new, ox.Literal) and _is_alike(old, new):
            self._splices.append(Splice(*attribute.value_span, in_attribute(new.value)))
        else:
            self._splices.append(Splice(attribute.start, attribute.end, ""))
            if new is not None:
                self._additions[element].append((self._change.moves.get(link, link), new))

    def _retype(self, node: Element, iri: str) -> None:
        name = self._style.name(iri, node)
        self._names[node] = name or self._style.tag(DESCRIPTION, node)
        if name is None:
            self._additions[node].append((TYPE, iri))

    def _replace(self, element: Element, triple: Triple, new: Value) -> None:
        assert element.parent is not None
        if (
            isinstance(new, ox.Literal)
            and _is_alike(triple[2], new)
            and element.opened < element.end
            and not element.children
        ):
            self._splices.append(Splice(element.opened, element.closed, in_text(new.value)))
        elif (
            isinstance(new, str)
            and not is_blank(new)
            and RESOURCE in element.attributes
            and not element.subject
        ):
            self._splices.append(
                Splice(*element.attributes[RESOURCE].value_span, self._style.address(new, element))
            )
        else:
            link, indent = self._change.moves.get(triple[1], triple[1]), self._style.indent(element)
            text = space_before(self._text, element.start) + self._style.property(
                link, new, element.parent, indent
            )
            self._splices.append(Splice(element.end, element.end, text))
            self._dropped.add(element)

    def _rename(self) -> None:
        moves, style = self._change.moves, self._style
        if not self._change.moved:
            return
        subjects = {element.subject for element in self._xml.elements if ID in element.attributes}
        for element in self._xml.elements:
            if element.is_node and element.subject in moves and element.subject:
                self._readdress(element, moves[element.subject], subjects)
            if (triple := element.triple) and element not in self._names:
                if element.is_node and triple[2] in moves:
                    self._retype(element, moves[str(triple[2])])
                elif not element.is_node and triple[1] in moves:
                    self._names[element] = style.tag(moves[triple[1]], element)
                if RESOURCE in element.attributes and triple[2] in moves:
                    address = style.address(moves[str(triple[2])], element)
                    self._splices.append(Splice(*element.attributes[RESOURCE].value_span, address))
            for attribute in element.attributes.values():
                if (triple := attribute.triple) and triple[1] in moves:
                    self._respell(attribute, style.attribute_name(moves[triple[1]], element))
                elif triple and triple[2] in moves:
                    self._splices.append(
                        Splice(*attribute.value_span, style.address(moves[str(triple[2])], element))
                    )

    def _readdress(self, node: Element, iri: str, identified: set[str | None]) -> None:
        """An rdf:ID must be a name in the file's own namespace, and may stand only once."""
        if heading := self._heading(node):
            self._splices.append(Splice(*heading.span(), heading[0].replace(str(node.subject), iri)))
        attribute, (namespace, local) = node.attributes.get(ID) or node.attributes[ABOUT], split(iri)
        address = self._style.address(iri, node)
        if ID in node.attributes:
            if iri not in identified and namespace == split(str(node.subject))[0] and LOCAL_NAME.match(local):
                identified.add(iri)
                address = local
            else:
                self._respell(attribute, self._style.attribute_name(ABOUT, node))
        self._splices.append(Splice(*attribute.value_span, address))

    def _respell(self, attribute: Attribute, name: str) -> None:
        start = self._text.index(attribute.name, attribute.start)
        self._splices.append(Splice(start, start + len(attribute.name), name))

    def _has_content(self, node: Element) -> bool:
        """Whether it will say more than its name does."""
        stated = (a.triple is not None and a.triple not in self._gone for a in node.attributes.values())
        stays = (c not in self._dropped or c.triple in self._change.replaced for c in node.children)
        return node in self._additions or any(stated) or any(stays)

    def _lost_something(self, node: Element) -> bool:
        said = (node.triple, *(attribute.triple for attribute in node.attributes.values()))
        return bool(node.children) or not self._gone.isdisjoint(said)

    def _types_alone(self, node: Element) -> bool:
        """Whether no other element that stays gives the type that this one's name does."""
        if node.triple is None or node.triple in self._gone:
            return False
        return ID in node.attributes or not any(
            e is not node and self._stays(e) for e in self._typed[node.triple]
        )

    def _stays(self, element: Element) -> bool:
        marked = (e for e in (element, *element.ancestors()) if e in self._lifted or e in self._dropped)
        return next(marked, None) not in self._dropped

    def _lift_from(self, dropped: Element) -> None:
        """A term that is described within what goes moves out to the top."""
        todo = dropped.children[::-1]
        while todo:
            element = todo.pop()
            if element.is_node and (self._has_content(element) or self._types_alone(element)):
                self._lifted[element] = None
            elif element not in self._dropped:
                todo += element.children[::-1]

    def _add_to(self, element: Element, said: list[tuple[str, Value]]) -> None:
        style, moves = self._style, self._change.moves
        live = [child for child in element.children if child not in self._dropped]
        indent = style.indent(element.children[0]) if element.children else style.indent(element) + style.step
        gap = space_before(self._text, element.children[0].start) if element.children else ""
        gap = style.newline + indent if "\n" in gap or not element.children else gap
        first = ""
        for link, value in sorted(said, key=lambda each: each[0] != TYPE):
            text = gap + style.property(link, value, element, indent)
            alike = [c for c in live if c.triple and moves.get(c.triple[1], c.triple[1]) == link]
            if places := alike or (live if link != TYPE else []):
                self._splices.append(self._after(chosen_by(text, places), text))
            else:
                first += text
        if element.opened < element.end:
            closing = (
                ""
                if element.children or element.opened < element.closed
                else style.newline + style.indent(element)
            )
            self._splices.append(Splice(element.opened, element.opened, first + closing))
            return
        start = element.end - 2 - len(space_before(self._text, element.end - 2))
        closing = f"{style.newline}{style.indent(element)}</{self._names.get(element, element.name)}>"
        self._splices.append(Splice(start, element.end, f">{first}{closing}"))

    def _add_nodes(self, new: dict[str, Description]) -> None:
        style, root = self._style, self._xml.root
        if new and root.is_node:
            raise Unplaceable("The file is one node, and has no room for another.")
        described: dict[str, Element] = {}
        if new:
            for node in self._xml.nodes:
                if node.subject and not is_blank(node.subject) and node not in self._dropped:
                    described.setdefault(node.subject, node)
        last = ""
        for subject, anchor in self._change.anchors(new, described):
            if anchor is None:
                last += style.newline + style.step + style.node(subject, new[subject], root, style.step)
                continue
            text = style.node(subject, new[subject], root, style.indent(anchor), anchor)
            if heading := self._heading(anchor):
                text = self._text[heading.start() : anchor.start].replace(str(anchor.subject), subject) + text
            self._splices.append(
                self._after(anchor, self._gap(heading.start() if heading else anchor.start, anchor) + text)
            )
        if last and root.opened == root.end:
            self._splices.append(Splice(root.end - 2, root.end, f">{last}{style.newline}</{root.name}>"))
        elif last:
            self._splices.append(Splice(root.opened, root.opened, last))

    def _cut_and_lift(self) -> None:
        """Inner elements come first, so that what is lifted has its own changes."""
        text = self._text
        for element in sorted((*self._dropped, *self._lifted), key=lambda element: -element.start):
            if element in self._lifted:
                top = next(each for each in element.ancestors() if each.parent is self._xml.root)
                inner = [s for s in self._splices if element.start <= s.start < element.end]
                lifted = self._outdented(spliced(text, inner, element.start, element.end), element, top)
                self._splices.append(self._after(top, self._gap(top.start, top) + lifted))
                continue
            start = heading.start() if (heading := self._heading(element)) else element.start
            kept = "".join(space_before(text, c.start()) + c[0] for c in self._comments_in(element))
            self._splices.append(Splice(start - len(space_before(text, start)), element.end, kept))

    def _comments_in(self, element: Element) -> Iterator[re.Match[str]]:
        lifted = [each for each in self._lifted if element.start < each.start < element.end]
        for end in (found.end() for found in re.finditer("-->", self._text[element.start : element.end])):
            comment = self._xml.comments.get(element.start + end)
            if comment and not any(each.start < comment.start() < each.end for each in lifted):
                yield comment

    def _outdented(self, text: str, element: Element, top: Element) -> str:
        old, new = (f"\n{self._style.indent(each)}" for each in (element, top))
        return _BETWEEN_TAGS.sub(lambda gap: gap[0].replace(old, new), text)

    def _gap(self, position: int, element: Element) -> str:
        gap = space_before(self._text, position)
        return gap if "\n" in gap else self._style.newline + self._style.indent(element)

    def _after(self, element: Element, text: str) -> Splice:
        """A comment at the end of the line is about that line, and stays on it."""
        comment = _COMMENT_AFTER.match(self._text, element.end)
        at = comment.end() if comment else element.end
        return Splice(at, at, text)

    def _heading(self, node: Element) -> re.Match[str] | None:
        """Protégé heads each term with its IRI, which belongs to the term as its name does."""
        comment = self._xml.comments.get(node.start - len(space_before(self._text, node.start)))
        return comment if comment and node.is_node and comment[0][4:-3].strip() == node.subject else None


def _renamed(element: Element, name: str) -> Iterator[Splice]:
    starts = [element.start + 1, element.closed + 2] if element.opened < element.end else [element.start + 1]
    return (Splice(start, start + len(element.name), name) for start in starts)


def _is_alike(old: Value, new: ox.Literal) -> bool:
    return isinstance(old, ox.Literal) and (old.language, old.datatype) == (new.language, new.datatype)
