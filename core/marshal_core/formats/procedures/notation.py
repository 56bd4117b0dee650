"""Names, conditions, text, numbers and durations as a procedure file spells them.

A condition reads `not running(pump_a) and pressure(loop) < 40`.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from marshal_core.model.facts import NUMBER, NUMERAL, TEXT, Literal, Parameter
from marshal_core.model.formulas import Atom, Compound, Formula, Member, Quantified, Term
from marshal_core.model.names import Kind

T = TypeVar("T")
# From a name as it was typed to the name as it is declared.
Spelling = Callable[[Kind, str], str]

MAX_DEPTH = 50
_IMPLY, _OR, _AND, _PREFIX, _COMPARE, _SUM, _PRODUCT, _TIGHT = range(8)
_BINDING = {"imply": _IMPLY, "or": _OR, "and": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
_BINDING |= dict.fromkeys(("=", "<", ">", "<=", ">="), _COMPARE)
_QUANTIFIERS = {"every": "forall", "some": "exists"}
_KEYWORDS = frozenset({*_BINDING, *_QUANTIFIERS, "implies", "not", "is", "_"})
_WORD = r'[^\s(){},"<>=|^#]+'
_TOKEN = re.compile(rf'#?"(?:[^"\\]|\\.)*"|[<>]=|{_WORD}|\S')
_BARE = re.compile(_WORD)
_SIMPLE_CALL = re.compile(r"([^\W\d][\w-]*)\(((?:\??[^\W\d][\w-]*(?:, |(?=\))))*)\)")

_SECONDS = {"s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "h": 3600, "hr": 3600, "hour": 3600}
# Python calls these unprintable, but French, Persian and emoji are written with them.
_HARMLESS = dict.fromkeys(map(ord, "\xa0\u202f\u2009\u3000\u200c\u200d"))
_SPAN = re.compile(r"\s*([-+]?[\d.,]+(?:e[-+]?\d+)?)\s*([a-z]+)")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class NotationError(ValueError):
    """Some text is not in the notation. `args` are the cause, and how far into the text it lies."""


def _quoted(text: str) -> str:
    return "".join(
        c if c.isprintable() else json.dumps(c)[1:-1] for c in json.dumps(text, ensure_ascii=False)
    )


def write_name(name: str) -> str:
    """A name, in quotes if it could be taken for something else."""
    if not name:
        return "_"
    return name if _is_name(name) and name.isprintable() else f"#{_quoted(name)}"


def write_names(names: Iterable[str]) -> str:
    """Names with commas between them."""
    return ", ".join(map(write_name, names))


def write_call(target: str, arguments: Sequence[str]) -> str:
    """An action or a procedure with its arguments."""
    return f"{write_name(target)}({write_names(arguments)})"


def write_term(term: Term, above: int = -1) -> str:
    """A term, in parentheses unless it binds more tightly than what it is a part of."""
    text, binding = _written(term)
    return text if binding > above else f"({text})"


def _written(term: Term) -> tuple[str, int]:
    match term:
        case str():
            return write_name(term), _TIGHT
        case Literal(text, type, language):
            if type == NUMBER and not language and NUMERAL.fullmatch(text):
                return f"{text} {_quoted(term.unit)}" if term.unit else text, _TIGHT
            marks = (type, language) if language else () if type == TEXT else (type,)
            return "^".join((_quoted(text), *map(write_name, marks))), _TIGHT
        case Atom(predicate, terms):
            return f"{write_name(predicate)}({', '.join(map(write_term, terms))})", _TIGHT
        case Member(category, member):
            return f"{write_term(member, _COMPARE)} is {write_name(category)}", _COMPARE
        case Quantified(operator, variables, body):
            word = "every" if operator == "forall" else "some"
            return f"{word} ({', '.join(map(_variable, variables))}) {write_term(body, _AND)}", _PREFIX
    operator, parts = term.operator, term.parts
    logical, binding = all(isinstance(part, Formula) for part in parts), _BINDING.get(operator)
    if operator == "not" and logical and len(parts) == 1:
        return f"not {write_term(parts[0], _AND)}", _PREFIX
    fits = len(parts) == 2 or (len(parts) > 2 and binding in (_AND, _OR))
    if binding is not None and fits and (logical or binding >= _COMPARE):
        word = "implies" if operator == "imply" else operator
        return f" {word} ".join(write_term(part, binding) for part in parts), binding
    return (
        f"{{{write_name(operator) if binding is None else operator}}}({', '.join(map(write_term, parts))})",
        _TIGHT,
    )


def _variable(variable: Parameter) -> str:
    categories = "|".join(map(write_name, variable.categories))
    return write_name(variable.name) + (f" is {categories}" if categories else "")


def _is_name(word: str) -> bool:
    return bool(_BARE.fullmatch(word)) and word.lower() not in _KEYWORDS and not NUMERAL.fullmatch(word)


def read_formula(text: str, spelling: Spelling) -> Formula:
    """The condition that a text spells."""
    reader = _NotationParser(text, spelling)
    return reader.whole(reader.formula)


def read_names(text: str, kind: Kind, spelling: Spelling) -> tuple[str, ...]:
    """The names in a list with commas."""
    reader = _NotationParser(text, spelling)
    return reader.whole(lambda: reader.listed(lambda: reader.name(kind), ""))


def read_call(text: str, kind: Kind, spelling: Spelling) -> tuple[str, tuple[str, ...]]:
    """The action or procedure that a text calls, and its arguments."""
    # Most lines of most files are of this form, which is worth a short cut.
    if found := _SIMPLE_CALL.fullmatch(text):
        names = found[2].split(", ") if found[2] else []
        if found[1] != "_" and "_" not in names and "" not in names:
            return spelling(kind, found[1]), tuple([spelling(Kind.INSTANCE, name) for name in names])
    reader = _NotationParser(text, spelling)

    def call() -> tuple[str, tuple[str, ...]]:
        target = reader.name(kind)
        return target, reader.listed(lambda: reader.name(Kind.INSTANCE), ")") if reader.takes("(") else ()

    return reader.whole(call)


class _NotationParser:
    """A parser of one line of the notation, by precedence."""

    def __init__(self, text: str, spelling: Spelling) -> None:
        self._text, self._spelling = text, spelling
        self._tokens: list[str] = [*_TOKEN.findall(text), ""]
        self._at = self._depth = 0

    def whole(self, read: Callable[[], T]) -> T:
        value = read()
        self._expect("")
        return value

    def takes(self, token: str) -> bool:
        if found := self._tokens[self._at].lower() == token:
            self._at += bool(token)
        return found

    def listed(self, read: Callable[[], T], end: str) -> tuple[T, ...]:
        if self.takes(end):
            return ()
        items = [read()]
        while self.takes(","):
            items.append(read())
        self._expect(end, "a comma or ")
        return tuple(items)

    def name(self, kind: Kind | None) -> str:
        token = self._tokens[self._at]
        if token.startswith('#"'):
            name = self._string(token[1:])
        elif _BARE.fullmatch(token):
            name = "" if token == "_" else token
        else:
            raise self._fault("a name")
        self._at += 1
        return self._spelling(kind, name) if kind else name

    def formula(self, above: int = -1) -> Formula:
        start = self._at
        return self._as_formula(self._term(above), start)

    def _term(self, above: int = -1) -> Term:
        if self._depth == MAX_DEPTH:
            raise self._fault(f"no more than {MAX_DEPTH} levels of nesting")
        start, depth = self._at, self._depth
        self._depth += 1
        term = self._operand()
        while self._depth < MAX_DEPTH:
            word = self._tokens[self._at].lower()
            operator = "imply" if word == "implies" else word
            if (binding := _COMPARE if word == "is" else _BINDING.get(operator, -1)) <= above:
                break
            self._at += 1
            self._depth += 1
            if word == "is":
                term = Member(self.name(Kind.CATEGORY), term)
            elif binding >= _COMPARE:
                term = Compound(operator, (term, self._term(binding)))
            else:
                parts = [self._as_formula(term, start), self.formula(binding)]
                while binding != _IMPLY and self.takes(word):
                    parts.append(self.formula(binding))
                term = Compound(operator, tuple(parts))
        self._depth = depth
        return term

    def _operand(self) -> Term:
        token = self._tokens[self._at]
        if self.takes("not"):
            return Compound("not", (self.formula(_AND),))
        if (word := token.lower()) in _QUANTIFIERS and self.takes(word):
            self._expect("(")
            return Quantified(_QUANTIFIERS[word], self.listed(self._variable, ")"), self.formula(_AND))
        if self.takes("("):
            term = self._term()
            self._expect(")")
            return term
        if self.takes("{"):
            operator = self._tokens[self._at]
            operator = operator if operator in _BINDING and self.takes(operator) else self.name(None)
            self._expect("}")
            self._expect("(")
            return Compound(operator, self.listed(self._term, ")"))
        if NUMERAL.fullmatch(token):
            self._at += 1
            unit = self._string(self._tokens[self._at]) if self._tokens[self._at].startswith('"') else None
            self._at += unit is not None
            return Literal(token, NUMBER, unit=unit or "")
        if token.startswith('"'):
            text = self._string(token)
            self._at += 1
            return Literal(text, *(self.name(None) for _ in range(2) if self.takes("^")))
        if token and self._tokens[self._at + 1] == "(":
            predicate = self.name(Kind.PREDICATE)
            self._expect("(")
            return Atom(predicate, self.listed(self._term, ")"))
        return self.name(Kind.INSTANCE)

    def _variable(self) -> Parameter:
        name = self.name(None)
        categories = [self.name(Kind.CATEGORY)] if self.takes("is") else []
        while categories and self.takes("|"):
            categories.append(self.name(Kind.CATEGORY))
        return Parameter(name, tuple(categories))

    def _as_formula(self, term: Term, start: int) -> Formula:
        if isinstance(term, str | Literal):
            self._at = start
            raise self._fault("a condition such as running(pump_a)")
        return term

    def _string(self, token: str) -> str:
        try:
            return str(json.loads(token, strict=False))
        except ValueError:
            raise self._fault("text in double quotes, with each backslash doubled") from None

    def _expect(self, token: str, other: str = "") -> None:
        if not self.takes(token):
            raise self._fault(other + (f"“{token}”" if token else "the end of the line"))

    def _fault(self, wanted: str) -> NotationError:
        starts = [*(found.start() for found in _TOKEN.finditer(self._text)), len(self._text)]
        token = self._tokens[self._at]
        return NotationError(
            f"Expected {wanted}{f', not “{token[:40]}”' if token else ''}.", starts[self._at]
        )


def write_line(text: str) -> str:
    """A line of text, in quotes if an editor or the reader could take it for something else."""
    return (
        text if text.translate(_HARMLESS).isprintable() and read_line(text.strip()) == text else _quoted(text)
    )


def read_line(text: str) -> str:
    """The text that `write_line` wrote."""
    if text[:1] == '"' == text[-1]:
        with suppress(ValueError):
            return str(json.loads(text))
    return text


def write_number(number: float) -> str:
    """A number in the fewest digits that read back as it."""
    return repr(number).removesuffix(".0")


def read_number(text: str) -> float:
    """A number with a decimal point or comma. One that could be read two ways is refused."""
    if _THOUSANDS.fullmatch(digits := text.replace("−", "-")):
        either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise NotationError(f"“{text}” could be {either}. Write one of those.", 0)
    with suppress(ValueError):
        if "_" not in digits and not math.isnan(number := float(digits.replace(",", "."))):
            return number
    raise NotationError(f"Expected a number, not “{text[:40]}”.", 0)


def write_duration(seconds: float) -> str:
    """A duration in the largest unit that it is a whole number of."""
    for unit in ("h", "min"):
        if 0 < seconds < 1e9 and seconds % _SECONDS[unit] == 0:
            return f"{write_number(seconds / _SECONDS[unit])} {unit}"
    return f"{write_number(seconds)} s"


def read_duration(text: str) -> float:
    """The seconds in a duration such as "1 h 30 min"."""
    spans = [
        (number, unit if unit == "s" else unit.removesuffix("s"))
        for number, unit in _SPAN.findall(text.lower())
    ]
    is_whole = spans and not _SPAN.sub("", text.lower()).strip()
    is_range = any(number.startswith("-") for number, _ in spans[1:])  # as in "30 s-1 min"
    if not is_whole or is_range or any(unit not in _SECONDS for _, unit in spans):
        raise NotationError(f"Expected a duration such as “90 s” or “1 h 30 min”, not “{text[:40]}”.", 0)
    return sum(read_number(number) * _SECONDS[unit] for number, unit in spans)
