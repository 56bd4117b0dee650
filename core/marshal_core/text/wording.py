"""Names, facts, conditions, effects and steps in plain words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msgspec import structs

from marshal_core.model.facts import NUMBER, Fact, Literal, Parameter, Predicate
from marshal_core.model.formulas import Atom, Compound, Member, Quantified, Term, conjuncts, is_variable
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.passages import has_steps
from marshal_core.model.procedures import Link, Quantity, Step, StepKind, sole_link
from marshal_core.text.grammar import PREPOSITIONS, Verb, capitalised, is_particle, is_state, spaced, verb_of
from marshal_core.text.roles import Part, is_person, roles

_LONGEST_TITLE = 7  # words
BLANK = "…"
_COMPARISONS = {"=": "", "<": "less than", ">": "more than", "<=": "at most", ">=": "at least"}
_INFIX = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
    "increase": "goes up by",
    "decrease": "goes down by",
    "assign": "becomes",
    "scale-up": "is multiplied by",
    "scale-down": "is divided by",
}
_HEADINGS = {"at start": "At the start", "at end": "At the end", "over all": "Throughout"}

# A line of an indented list: its depth and its text.
Clause = tuple[int, str]


def display(ontology: Ontology, ref: Ref) -> str:
    """The label, or else the name with spaces for underscores. A parameter is set in angle quotes."""
    if is_variable(ref.name):
        return f"‹{ref.name[1:].replace('_', ' ')}›"
    if (note := ontology.notes.get(ref)) and note.label:
        return note.label
    is_procedure = ref.kind is Kind.PROCEDURE and ref.name in ontology.procedures
    if is_procedure and (title := ontology.procedures.header(ref.name).title):
        return title
    name = ref.name if ref.kind is Kind.INSTANCE else ref.name.replace("-", " ")
    return name.replace("_", " ").strip() or ref.name or BLANK


def term_text(ontology: Ontology, term: Term) -> str:
    """An instance, a value, or an expression that has one."""
    match term:
        case str():
            return display(ontology, Ref(Kind.INSTANCE, term))
        case Literal():
            return str(term)
        case Atom(function, terms):
            return _value(ontology, function, [term_text(ontology, t) for t in terms])
        case Compound(operator, parts) if operator in _INFIX:
            nested = operator in "+-*/"
            texts = [term_text(ontology, part) for part in parts]
            texts = [
                f"[{t}]" if nested and isinstance(p, Compound) else t
                for p, t in zip(parts, texts, strict=True)
            ]
            return f" {_INFIX[operator]} ".join(texts) if texts[1:] else spaced(_INFIX[operator], *texts)
        case Compound(operator, ()):
            return operator
    return condition_text(ontology, term)


def fact_text(ontology: Ontology, fact: Fact) -> str:
    """A fact, as in "sally is at lab" or "flow of pump a is 40"."""
    signature = ontology.predicates.get(fact.predicate)
    if signature and signature.result is not None and fact.args:
        return condition_text(ontology, Compound("=", (Atom(fact.predicate, fact.args[:-1]), fact.args[-1])))
    return condition_text(ontology, Atom(fact.predicate, fact.args))


def condition_text(ontology: Ontology, formula: Term, holds: bool = True, wanted: bool = False) -> str:
    """A condition on one line: "pump a is off" or, if `wanted`, "pump a to be off".

    Without `holds`, its denial.
    """

    def text(part: Term, holds: bool = holds, wanted: bool = wanted) -> str:
        line = condition_text(ontology, part, holds, wanted)
        grouped = isinstance(part, Compound) and part.operator in ("and", "or") and len(part.parts) > 1
        return (
            f"[{line}]" if grouped or (_is_quantified(part) and not isinstance(formula, Quantified)) else line
        )

    def said(subject: str, verb: Verb, rest: str = "", holds: bool = holds) -> str:
        return spaced(subject, verb.infinitive(holds) if wanted else verb.finite(holds), rest)

    match formula:
        case Compound("not", (inner,)):
            return condition_text(ontology, inner, not holds, wanted)
        case Compound("and" | "or" as operator, ()):
            return "nothing in particular" if (operator == "and") == holds else "something impossible"
        case Compound("and" | "or" as operator, (only,)):
            return condition_text(ontology, only, holds, wanted)
        case Compound("and" | "or" as operator, parts):
            return listed([text(part) for part in parts], "and" if (operator == "and") == holds else "or")
        case Compound("imply" | "when", (condition, outcome)):
            if holds:
                return f"{text(outcome)} if {text(condition, True, False)}"
            return f"{text(condition, True)} and {text(outcome)}"
        case Compound(operator, (left, right)) if operator in _COMPARISONS:
            return said(
                term_text(ontology, left), Verb("be", _COMPARISONS[operator]), term_text(ontology, right)
            )
        case Compound(operator, parts) if operator in _HEADINGS:
            return f"{text(Compound('and', parts))} {_HEADINGS[operator].lower()}"
        case Compound(operator, parts) if operator not in _INFIX:
            return spaced(operator, listed([text(part) for part in parts]))
        case Quantified("exists", (Parameter(name, (category,)),), Compound("=", (same, member))) if (
            same == name
        ):
            return condition_text(ontology, Member(category, member), holds, wanted)  # as typed PDDL says it
        case Quantified(operator, variables, body):
            each = "every" if (operator == "forall") == holds else "some"
            return f"{text(body)}, for {listed([f'{each} {_kind_of(ontology, v)}' for v in variables])}"
        case Member(category, member):
            kind = display(ontology, Ref(Kind.CATEGORY, category))
            return said(term_text(ontology, member), Verb("be", "in the category"), kind)
        case Atom(predicate, ()):
            return said(f"“{display(ontology, Ref(Kind.PREDICATE, predicate))}”", Verb("hold"))
        case Atom(predicate, (subject, *others)):
            verb = predicate_verb(ontology, predicate, len(others) + 1)
            if not holds and not others and (opposite := verb.opposite()):
                verb, holds = opposite, True
            rest = listed([term_text(ontology, other) for other in others])
            return said(term_text(ontology, subject), verb, rest, holds)
    return term_text(ontology, formula)


def _is_quantified(part: Term) -> bool:
    """Other than as a test of category, which is said without its variable."""
    match part:
        case Compound("not", (inner,)):
            return _is_quantified(inner)
        case Quantified("exists", _, Compound("=", _)):
            return False
    return isinstance(part, Quantified)


def predicate_verb(ontology: Ontology, predicate: str, arity: int) -> Verb:
    """The verb phrase that says a predicate of its first argument."""
    first = ontology.predicates.get(predicate, Predicate()).parameters[:1]
    subject = frozenset(word for p in first for name in (p.name, *p.categories) for word in words(name))
    name = display(ontology, Ref(Kind.PREDICATE, predicate))
    return verb_of(words(name) or (name,), subject, arity > 1)


def reading_text(ontology: Ontology, step: Step) -> str:
    """What a step is read as, in words made from its links. Free text and remarks have none."""
    return step_text(ontology, structs.replace(step, text=""))


def step_text(ontology: Ontology, step: Step) -> str:
    """The author's text, or words made from the links."""
    if step.text:
        return step.text
    condition = condition_text(ontology, step.condition) if step.condition else ""
    quantity = quantity_text(step.quantity) if step.quantity else ""
    match step.kind:
        case StepKind.ACTION:
            return spaced(_links_text(ontology, step), quantity and f"({quantity})")
        case StepKind.CALL:
            link = sole_link(step)
            given = listed([term_text(ontology, argument) for argument in link.arguments])
            return spaced(
                f"Do “{display(ontology, Ref(Kind.PROCEDURE, link.target))}”", given and f"with {given}"
            )
        case StepKind.VERIFY:
            return (
                f"Verify {listed([t for t in (condition and f'that {condition}', quantity) if t]) or BLANK}"
            )
        case StepKind.RECORD:
            return f"Record {quantity or BLANK}"
        case StepKind.WAIT:
            time = duration_text(step.seconds) if step.seconds is not None else ""
            return spaced("Wait", time, condition and f"until {condition}")
        case StepKind.IF:
            return f"If {condition or quantity or BLANK}"
        case StepKind.ELSE:
            return "Otherwise"
        case StepKind.REPEAT:
            times = "" if step.times is None else "once" if step.times == 1 else f"{step.times} times"
            if condition:
                return f"Repeat until {condition}" + (times and f", at most {times}")
            return spaced("Repeat", times)
        case StepKind.PARALLEL:
            return "At the same time"
    return ""


def action_text(ontology: Ontology, link: Link, actor: str = "") -> str:
    """A plain command: "Fetch ratchet 1 from the main toolbox". It leaves out what `action_tail` says."""
    verb = display(ontology, Ref(Kind.ACTION, link.target)).split()
    if verb == [link.target]:
        verb = list(words(link.target)) or verb  # as pickUp is
    if all(word.isupper() for word in verb):
        verb = [word.lower() for word in verb]
    cast = list(zip(roles(ontology, link, actor), link.arguments, strict=True))
    named: dict[str, list[str]] = {}
    for each, argument in cast:
        if each.part is Part.NAMED:
            named.setdefault(each.preposition, []).append(noun_text(ontology, argument))
    rest = [spaced(preposition, listed(nouns)) for preposition, nouns in named.items()]
    if verb[1:] and any(verb[-1].lower() in words(noun) for nouns in named.values() for noun in nouns):
        verb.pop()  # "Unload the box from truck 2" says unload_truck.
    for at, (each, argument) in enumerate(cast):
        if each.part is not Part.OBJECT:
            continue
        noun, last = noun_text(ontology, argument), verb[-1].lower()
        action = ontology.actions.get(link.target)
        kinds = [name for p in (action.parameters[at : at + 1] if action else ()) for name in p.categories]
        if verb[1:] and not is_particle(last) and any(word.endswith(last) for word in words(noun)):
            verb = [*verb[:-1], noun]
        elif verb[1:] and any(words(kind)[-1:] == (last,) for kind in kinds):
            # A bare label such as "V1" does not say what it is.
            verb = [*verb[:-1], noun] if noun.startswith("the ") else [*verb, noun]
        elif not verb[1:] or is_particle(last):
            verb = [*verb, "" if last in PREPOSITIONS else each.preposition, noun]
        elif is_state(last):
            verb = [*verb[:-1], noun, last]
        else:
            verb = [*verb, each.preposition or "of", noun]
    if rest and rest[0].startswith(f"{verb[-1]} "):
        verb.pop()
    return capitalised(spaced(*verb, *rest))


def action_tail(ontology: Ontology, link: Link, actor: str = "") -> str:
    """The doer and the arguments that a reader can infer: "by Ann, from the galley, hatch 2"."""
    cast = zip(roles(ontology, link, actor), link.arguments, strict=True)
    return ", ".join(
        spaced(each.preposition, noun_text(ontology, arg)) if each.preposition else term_text(ontology, arg)
        for each, arg in cast
        if each.part in (Part.DOER, Part.INFERRED)
    )


def noun_text(ontology: Ontology, name: str) -> str:
    """A name with "the", unless it is a parameter, a person, or ends as "pump A" or "pump 2" does."""
    said = term_text(ontology, name)
    last = re.split(r"[\s-]", said)[-1]
    is_proper = len(last) < 2 or any(map(str.isdigit, last)) or is_person(ontology, name)
    return said if is_proper or is_variable(name) or said.lower().startswith("the ") else f"the {said}"


def _links_text(ontology: Ontology, step: Step) -> str:
    """The actor is shown beside the step. Any other doer is named, and so is an argument that is blank."""
    said: list[str] = []
    for link in step.links or (Link(""),):
        cast = zip(roles(ontology, link, step.actor), link.arguments, strict=True)
        aside = [
            spaced(each.preposition, term_text(ontology, arg))
            for each, arg in cast
            if (each.part is Part.DOER and arg != step.actor) or (each.part is Part.INFERRED and not arg)
        ]
        text = spaced(action_text(ontology, link, step.actor), f"({', '.join(aside)})" if aside else "")
        said.append(text[:1].lower() + text[1:] if said else text)
    return "; then ".join(said)


def action_name(ontology: Ontology, step: Step, index: int) -> str:
    """One of a step's actions, told from the others: "unbolt", or "open valve 2" beside "open valve 1"."""
    link = step.links[index]
    alike = [other.arguments for other in step.links if other.target == link.target]
    own = [
        arg for at, arg in enumerate(link.arguments) if any(other[at : at + 1] != (arg,) for other in alike)
    ]
    return spaced(
        display(ontology, Ref(Kind.ACTION, link.target)), *(term_text(ontology, a) for a in own[:1])
    )


def quantity_text(quantity: Quantity) -> str:
    """A value, as in "torque 25 ± 2 N·m", "flow 3 to 5 l/min" or "pressure (kPa)"."""
    nominal, low, high = quantity.nominal, quantity.low, quantity.high
    unit = quantity.unit
    if low is not None and high is not None:
        bounds = f"{number_text(low)} to {number_text(high)}"
    else:
        bounds = spaced(
            *(f"{w} {number_text(n)}" for w, n in (("at least", low), ("at most", high)) if n is not None)
        )
    if nominal is None:
        return spaced(quantity.label, spaced(bounds, unit) if bounds else unit and f"({unit})")
    if low is not None and high is not None and number_text(nominal - low) == number_text(high - nominal):
        margin = f"± {number_text(high - nominal)}" if high != nominal else ""
        return spaced(quantity.label, number_text(nominal), margin, unit)
    return spaced(quantity.label, number_text(nominal), unit, bounds and f"({bounds})")


def is_heading(step: Step) -> bool:
    """Whether a step is a heading, or free text that only names the steps under it.

    A sentence, words with a value, or more words than a title has, is work of its own.
    """
    return step.kind is StepKind.HEADING or (
        step.kind is StepKind.TEXT
        and has_steps(step)
        and step.quantity is None
        and not step.text.rstrip().endswith(".")
        and (len(step.text.split()) <= _LONGEST_TITLE or step.text.rstrip().endswith(":"))
    )


def number_text(number: float) -> str:
    """A number to twelve digits, without trailing zeros."""
    return f"{number + 0.0:.12g}"


def as_argument(known: float | str | Literal) -> str | Literal:
    """A value as a fact's argument."""
    return Literal(number_text(known), NUMBER) if isinstance(known, int | float) else known


def duration_text(seconds: float) -> str:
    """A duration, as in "45 s", "5 min" or "1 h 30 min"."""
    minutes, rest = divmod(round(seconds, 3), 60)
    parts = zip((*divmod(minutes, 60), round(rest, 3)), ("h", "min", "s"), strict=True)
    return spaced(*(f"{number_text(count)} {unit}" for count, unit in parts if count)) or "0 s"


def role(ontology: Ontology, parameter: Parameter) -> str:
    """A parameter, and what may fill it."""
    return f"{term_text(ontology, parameter.name)}, any {categories_text(ontology, parameter.categories)}"


def categories_text(ontology: Ontology, categories: Sequence[str], otherwise: str = "thing") -> str:
    """The categories as alternatives: "pump or fan"."""
    return " or ".join(display(ontology, Ref(Kind.CATEGORY, name)) for name in categories) or otherwise


def signature_phrase(ontology: Ontology, name: str, signature: Predicate) -> str:
    """A signature, as in "pump feeds loop", with the categories in angle quotes."""
    places = [f"‹{categories_text(ontology, p.categories, 'anything')}›" for p in signature.parameters]
    if signature.result is not None:
        result = "a number" if signature.numeric else categories_text(ontology, signature.result, "anything")
        return f"{_value(ontology, name, places)} is {result}"
    if not places:
        return display(ontology, Ref(Kind.PREDICATE, name))
    return spaced(places[0], predicate_verb(ontology, name, len(places)).finite(), listed(places[1:]))


def clauses(ontology: Ontology, formula: Term, depth: int = 0, *, effect: bool = False) -> Iterator[Clause]:
    """A condition or an effect as an indented list."""

    def under(heading: str, inner: Term, depth: int = depth, effect: bool = effect) -> Iterator[Clause]:
        yield depth, f"{heading}:"
        yield from clauses(ontology, inner, depth + 1, effect=effect)

    for part in conjuncts(formula):
        match part:
            case Compound("not", (Atom() as inner,)) if effect:
                yield depth, f"No longer: {condition_text(ontology, inner)}"
            case Compound("when" | "imply", (condition, outcome)):
                yield from under("If", condition, effect=False)
                yield from under("Then", outcome)
            case Quantified(operator, variables, body):
                lead = "For every" if operator == "forall" else "For some"
                yield from under(f"{lead} {' and '.join(role(ontology, v) for v in variables)}", body)
            case Compound("or", parts):
                yield depth, "Any one of:"
                for option in parts:
                    several = len(list(conjuncts(option))) > 1
                    yield from (
                        under("All of", option, depth + 1)
                        if several
                        else clauses(ontology, option, depth + 1)
                    )
            case Compound("not", (inner,)) if not _is_simple(inner):
                yield from under("Not so", inner)
            case Compound(operator, parts) if operator in _HEADINGS:
                yield from under(_HEADINGS[operator], Compound("and", parts))
            case _:
                yield depth, condition_text(ontology, part)


def _is_simple(term: Term) -> bool:
    return term.operator in _COMPARISONS if isinstance(term, Compound) else not isinstance(term, Quantified)


def _kind_of(ontology: Ontology, variable: Parameter) -> str:
    name, kind = term_text(ontology, variable.name), categories_text(ontology, variable.categories, "")
    return name if name[1:-1] == kind else spaced(kind, name)


def _value(ontology: Ontology, function: str, args: Sequence[str]) -> str:
    name = display(ontology, Ref(Kind.PREDICATE, function))
    return f"{name} of {listed(args)}" if args else name
