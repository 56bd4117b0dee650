"""A step's verbs and phrases by the rules that cut it into clauses, for when there is no encoder."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import zip_longest

from marshal_core.model.ontology import Ontology
from marshal_core.text.clauses import Clause, Mood
from marshal_core.text.english import PREPOSITIONS
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.mentions import ASIDE, SUBJECT, Scope
from marshal_core.text.parsing import LONGEST_STEP, Parse, parse
from marshal_core.text.quantities import values
from marshal_core.text.stemming import base_form
from marshal_core.text.tagging.tags import Phrase, Purport, Role, Verb

_PURPORTS = {Mood.ORDER: Purport.ORDER, Mood.REMINDER: Purport.ASIDE}
_ROLES = {"": Role.THING, "of": Role.THING, "with": Role.TOOL}


def verbs_by_rule(text: str) -> tuple[Verb, ...]:
    found = parse(_empty_scope(), text[:LONGEST_STEP])
    by_verb: dict[tuple[int, ...], list[Clause]] = {}
    for clause in found.clauses:
        if clause.verb and clause.mood in _PURPORTS:
            by_verb.setdefault(clause.verb, []).append(clause)
    return tuple(_verb(found, clauses) for clauses in by_verb.values())


@cache
def _empty_scope() -> Scope:
    return Scope(Lexicon(Ontology()), ())


def _verb(found: Parse, clauses: list[Clause]) -> Verb:
    first, *rest = clauses[0].verb
    token, particle = found.sentence.tokens[first], " ".join(map(found.sentence.word, rest))
    lemma = f"{base_form(token.word, lambda _: False)} {particle}".strip()
    phrases = sorted(
        {p for clause in clauses for p in _phrases(found, clause)}, key=lambda p: (p.start, p.end)
    )
    return Verb(
        token.start, token.end, token.text, lemma, particle, _PURPORTS[clauses[0].mood], tuple(phrases)
    )


def _phrases(found: Parse, clause: Clause) -> Iterator[Phrase]:
    def phrase(role: Role, start: int, end: int) -> Phrase:
        before = (token.word for token in reversed(found.sentence.tokens) if token.end <= start)
        preposition = "" if role is Role.THING else next((w for w in before if w in PREPOSITIONS), "")
        return Phrase(role, start, end, found.text[start:end], preposition)

    first = None
    for mention, following in zip_longest(clause.mentions, clause.mentions[1:]):
        first = mention.tokens[0] if first is None else first
        if not (following and mention.role == "of" and following.tokens[0] == mention.tokens[-1] + 1):
            if mention.role not in (ASIDE, SUBJECT, "for"):
                yield phrase(_ROLES.get(mention.role, Role.PLACE), *found.extent((first, mention.tokens[-1])))
            first = None
    measured = {
        found.sentence.tokens[index].start for index in found.measures.tokens.intersection(clause.tokens)
    }
    for value in values(found.text):
        if value.start in measured:
            yield phrase(Role.VALUE, value.start, value.end)
