"""Where each triple stands in the text of a Turtle or N-Triples file, which the library has already read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import pyoxigraph as ox

from marshal_core.formats.files import encode
from marshal_core.formats.rdf.file_change import TripleQueue, Unplaceable
from marshal_core.formats.rdf.graph import TYPE
from marshal_core.formats.rdf.revision import REIFIES
from marshal_core.formats.rdf.triples import RDF, Triple

_LETTER = r"""[^\s<>"'#,;()\[\]{}|^~.\\]"""
_WORD = rf"(?:{_LETTER}++|\\.|\.++(?={_LETTER}|\\))++"
_IRI = r"<[^<>]*+>"
STRING = "|".join(
    pattern.replace("Q", quote)
    for pattern in (r"QQQ(?:[^Q\\]++|\\.|Q(?!QQ))*+QQQ", r"Q(?:[^Q\\]++|\\.)*+Q")
    for quote in "\"'"
)
_LITERAL = rf"(?:{STRING})(?:\s*+@[\w-]++|\s*+\^\^\s*+(?:{_IRI}|{_WORD}))?"
_TERM = rf"[,;\[\](~]|\.(?!\d)|{_WORD}|{_LITERAL}|<<\(?|\)>>|\)|>>|{_IRI}|\{{\||\|\}}"
_TOKEN = re.compile(rf"[\s\ufeff]*+(?:#[^\r\n]*+\s*+)*+({_TERM}|\Z)", re.DOTALL)
_COMMENT = re.compile(rf"(\s*+#[^\r\n]*+)|\s++|{_TERM}", re.DOTALL)
_ABSOLUTE = re.compile(r"<([A-Za-z][\w+.-]*:[^\\]*)>")
_CLOSING = frozenset((".", "]", "|}", ""))
_NESTING = frozenset(("[", "(", "<<", "<<("))


@dataclass(slots=True, eq=False)
class Item:
    """An object. Its term ends at `term_end`, any annotations at `end`. `inner` are the blocks in both."""

    start: int
    term_end: int
    end: int
    triple: Triple
    inner: Sequence[Block] = ()
    reifiers: Sequence[Triple] = ()


@dataclass(slots=True, eq=False)
class Group:
    """A predicate and its objects."""

    start: int
    end: int
    items: list[Item]


@dataclass(slots=True, eq=False)
class Block:
    """What is said of one subject: a whole statement up to its full stop, or what brackets hold.

    `inner` are the blocks within its subject, and `hidden` the triples that a list or a reifier there makes.
    """

    start: int
    end: int
    groups: list[Group]
    inner: Sequence[Block] = ()
    hidden: Sequence[Triple] = ()

    @property
    def subject(self) -> str | None:
        return self.groups[0].items[0].triple[0] if self.groups else None

    def triples(self) -> Iterator[Triple]:
        yield from self.hidden
        yield from (triple for block in self.inner for triple in block.triples())
        yield from (item.triple for group in self.groups for item in group.items)


@dataclass
class Scope:
    """The prefixes and the base from a position on."""

    start: int
    base: str
    prefixes: dict[str, str]
    _known: dict[str, str | None] = field(default_factory=lambda: {"a": TYPE})

    def iri(self, token: str) -> str | None:
        """What a token names, if it is a name."""
        if token not in self._known:
            self._known[token] = self._resolved(token)
        return self._known[token]

    def _resolved(self, token: str) -> str | None:
        if absolute := _ABSOLUTE.fullmatch(token):
            return absolute[1]
        if token.startswith("<") and not token.startswith("<<"):
            quad = next(ox.parse(encode(f"[] {token} 0 ."), ox.RdfFormat.TURTLE, base_iri=self.base))
            return str(quad.predicate.value)
        prefix, colon, local = token.partition(":")
        return self.prefixes[prefix] + local.replace("\\", "") if colon and prefix in self.prefixes else None


class TurtleText:
    """A file's `statements`, every block that describes each subject, and the `directives` at its top."""

    def __init__(self, text: str, base: str, triples: Sequence[Triple]) -> None:
        self.text = text
        self.statements: list[Block] = []
        self.blocks: dict[str | None, list[Block]] = {}
        self.scopes = [Scope(0, base, {})]
        self.directives: dict[str, tuple[int, int]] = {}  # by prefix
        self.tokens = [*_TOKEN.finditer(text)]
        self.words = [token[1] for token in self.tokens]
        self._queue, self._at = TripleQueue(triples), 0
        while word := self.words[self._at]:
            if word.lower().removeprefix("@") in ("prefix", "base", "version"):
                self._directive(word)
            else:
                self.statements.append(self._statement())

    def scope_at(self, position: int) -> Scope:
        return next(scope for scope in reversed(self.scopes) if scope.start <= position)

    def comments(self, start: int, end: int) -> list[str]:
        """The comments between two tokens' edges, each with the white space before it."""
        return [found[1] for found in _COMMENT.finditer(self.text, start, end) if found[1]]

    def _directive(self, word: str) -> None:
        at, scope, keyword = self._at, self.scopes[-1], word.lower().removeprefix("@")
        self._at += 2 + (keyword == "prefix") + word.startswith("@")
        span = self.tokens[at].start(1), self.tokens[self._at - 1].end()
        base, prefixes = scope.base, scope.prefixes
        if keyword == "prefix":
            prefixes = prefixes | {self.words[at + 1][:-1]: scope.iri(self.words[at + 2]) or ""}
            if not self.statements:
                self.directives[self.words[at + 1][:-1]] = span
        elif keyword == "base":
            base = scope.iri(self.words[at + 1]) or base
        self.words[at : self._at] = ["@"] * (self._at - at)  # a rename must not reach into it
        if not self.statements or scope.start > self.statements[-1].end:
            self.scopes.pop()
        self.scopes.append(Scope(span[0] if self.statements else 0, base, prefixes))

    def _statement(self) -> Block:
        start, inner, hidden = self.tokens[self._at].start(1), list[Block](), list[Triple]()
        self._term(inner, hidden)
        block = self._block(start)
        block.inner, block.hidden = inner, hidden
        return block

    def _block(self, start: int) -> Block:
        """Read predicates and objects, and the token that closes them."""
        words, tokens, scope, groups = self.words, self.tokens, self.scopes[-1], []
        while (word := words[self._at]) not in _CLOSING:
            self._at += 1
            if word != ";":
                first, predicate = tokens[self._at - 1].start(1), scope.iri(word) or word
                items = [self._item(predicate)]
                while words[self._at] == ",":
                    self._at += 1
                    items.append(self._item(predicate))
                groups.append(Group(first, items[-1].end, items))
        if not word:
            raise Unplaceable("A statement has no end.")
        self._at += 1
        block = Block(start, tokens[self._at - 1].end(), groups)
        self.blocks.setdefault(block.subject, []).append(block)
        return block

    def _item(self, predicate: str) -> Item:
        words, tokens = self.words, self.tokens
        start, end = tokens[self._at].span(1)
        if words[self._at] not in _NESTING and words[self._at + 1] not in ("~", "{|"):
            self._at += 1
            return Item(start, end, end, self._queue.take(predicate))
        # The library gives a list after the triple that leads to it, and any other nested block before.
        triple = self._queue.take(predicate) if words[self._at] == "(" else None
        inner, reifiers = list[Block](), list[Triple]()
        self._term(inner, [])
        triple, end = triple or self._queue.take(predicate), tokens[self._at - 1].end()
        while (word := words[self._at]) in ("~", "{|"):
            reifiers.append(self._queue.take(REIFIES))
            if word == "~":
                self._at += 1
                if words[self._at] not in (",", ";", "~", "{|", *_CLOSING):
                    self._term([], [])
            while words[self._at] == "{|":
                self._at += 1
                inner.append(self._block(tokens[self._at - 1].start(1)))
                if word == "{|":
                    break
        return Item(start, end, tokens[self._at - 1].end(), triple, inner, reifiers)

    def _term(self, inner: list[Block], hidden: list[Triple]) -> None:
        word, start = self.words[self._at], self.tokens[self._at].start(1)
        self._at += 1
        if word == "[":
            inner.append(self._block(start))
        elif word in _NESTING:
            closing = {"(": ")", "<<": ">>", "<<(": ")>>"}[word]
            while self.words[self._at] != closing:
                self._term(inner, hidden)
                if word == "(":
                    hidden += (self._queue.take(f"{RDF}first"), self._queue.take(f"{RDF}rest"))
            self._at += 1
            if word == "<<":
                hidden.append(self._queue.take(REIFIES))
