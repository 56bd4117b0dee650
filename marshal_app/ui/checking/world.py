"""What the step at the caret changes, and the world that it starts from."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.actions.commands import edit_action
from marshal_app.ui.catalogue import matches
from marshal_app.ui.checking.pieces import signed
from marshal_app.ui.checking.section import Remark, Section, links
from marshal_app.ui.session import Session
from marshal_app.ui.widgets.controls import button, column, search_field, section
from marshal_app.ui.widgets.text import Label, Paragraph, shortened
from marshal_app.ui.widgets.theme import XS, Tone
from marshal_core.model.facts import Fact
from marshal_core.model.formulas import Atom, conjuncts, walk
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Step, StepKind, numbers
from marshal_core.model.renaming import names_in
from marshal_core.model.wording import fact_text
from marshal_core.simulation.checking import Moment, moment, situation
from marshal_core.simulation.explaining import ground

_ROOM = 6
# Beyond this many facts, sorting those that have nothing to do with the step is not worth a wait.
_SORTED = 5_000


class WorldAtStep(Section):
    """With the caret outside the steps, it is the world at the end."""

    patient = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._moment = Moment(frozenset(), frozenset(), frozenset())
        self._ranked: list[Fact] = []
        self._asked: object = None
        self._changes, self._facts = Remark(), Remark()
        self._caption, self.search = Label(role="caption"), search_field("Search the facts")
        self.fill(column(self._changes, column(self._caption, self.search, self._facts, gap=XS), gap=3 * XS))
        self.search.textChanged.connect(self._list)
        session.edited.connect(self._forget)

    def refresh(self) -> None:
        desk, step = self.session.desk, self.step
        place = self.caret.place if step else None
        if (self.caret.procedure, place) != self._asked:
            self._asked = self.caret.procedure, place
            self._moment = moment(desk.world, self.procedure, place)
            self._ranked = self._by_relevance(step)
        number = numbers(self.procedure.steps)[place] if place else ""
        title = f"step {number}" if number else "this point"
        self._caption.setText(f"The world before {title}" if step else "The world at the end")
        self._show_changes(step, title)
        self._list()
        self.setVisible(bool(self._ranked) or not self._changes.isHidden())

    def _forget(self) -> None:
        self._asked = None

    def _show_changes(self, step: Step | None, title: str) -> None:
        said, now = partial(fact_text, self.ontology), self._moment
        lines = [("plus", Tone.GOOD, f"Now {text}") for text in sorted(map(said, now.added))]
        lines += [("minus", Tone.BAD, f"No longer: {text}") for text in sorted(map(said, now.removed))]
        acts = step and step.kind is StepKind.ACTION and step.target in self.ontology.actions
        action = step.target if step and acts else ""
        draft = bool(action) and self.session.desk.world.schema.is_draft(action)
        name = shortened(self.session.desk.named(action, Kind.ACTION), 18)
        shown, more = self.folded(lines, _ROOM)

        def build() -> QLayout:
            nothing = (
                "Its action is a draft, which does not say yet." if draft else "Nothing that is certain."
            )
            parts: list[QLayout | QWidget] = [signed(*line) for line in shown] or [
                Paragraph(nothing, "muted")
            ]
            verb = f"Finish the action “{name}”…" if draft else f"Edit the action “{name}”…"
            edit = (
                [links(button(verb, partial(edit_action, self, self.session, action), "link"))]
                if action
                else []
            )
            return section(f"What {title} changes", *parts, *more(), *edit)

        self._changes.say((shown or action) and (title, shown, len(lines), action, name, draft), build)

    def _list(self) -> None:
        query = self.search.text().strip()
        facts = list(filter(self._matcher(query), self._ranked)) if query else self._ranked
        shown, more = self.folded(facts, _ROOM)
        lines = [self._line(fact) for fact in shown]
        lines = lines or [("x", Tone.FAINT, "Nothing like that is so here.")]
        self._facts.say(
            (lines, len(facts)), lambda: column(*(signed(*line) for line in lines), *more(), gap=XS)
        )

    def _line(self, fact: Fact) -> tuple[str, Tone, str]:
        text = fact_text(self.ontology, fact)
        if fact in self._moment.unknown:
            return "question", Tone.WARN, f"Perhaps: {text}"
        return "check", Tone.FAINT if fact in self.ontology.facts else Tone.ACCENT, text

    def _by_relevance(self, step: Step | None) -> list[Fact]:
        """What the step needs, then what is said of its things, then what earlier steps brought about."""
        now, stated = self._moment, self.ontology.facts
        needed, things = self._concerns(step) if step else (set[Fact](), set[str]())
        wanted = {(fact.predicate, *fact.args[:1]) for fact in needed}
        facts = now.before | now.unknown
        near = {fact for thing in things for fact in self.ontology.facts_about(thing)}
        relevant = ((near | needed) & facts) | {fact for fact in facts if fact not in stated}
        changing = self.session.desk.world.schema.changed

        def rank(fact: Fact) -> tuple[object, ...]:
            names = fact.names
            return (
                fact not in needed and (fact.predicate, *fact.args[:1]) not in wanted,
                -len(things.intersection(names)) / max(len(names), 1),
                fact in stated,
                fact.predicate not in changing,
                fact.sort_key(),
            )

        rest: Collection[Fact] = [fact for fact in stated if fact in facts and fact not in relevant]
        return [
            *sorted(relevant, key=rank),
            *(sorted(rest, key=Fact.sort_key) if len(rest) < _SORTED else rest),
        ]

    def _concerns(self, step: Step) -> tuple[set[Fact], set[str]]:
        """The facts that the step reads, and the instances that it names."""
        binding = situation(self.session.desk.world, self.procedure, self.caret.place).binding
        named = {binding.get(ref.name, ref.name) for ref in names_in(step) if ref.kind is Kind.INSTANCE}
        arguments = [binding.get(argument, argument) for argument in step.arguments]
        conditions = [ground(step.condition, binding)] if step.condition else []
        if step.kind is StepKind.ACTION and (action := self.ontology.actions.get(step.target)):
            given = dict(zip((parameter.name for parameter in action.parameters), arguments, strict=False))
            conditions.append(ground(action.precondition, given))
        atoms = (
            part for c in conditions for need in conjuncts(c) for part in walk(need) if isinstance(part, Atom)
        )
        needed = {Fact(a.predicate, tuple(term for term in a.terms if isinstance(term, str))) for a in atoms}
        return needed, {name for name in (*named, *arguments) if isinstance(name, str)}

    def _matcher(self, query: str) -> Callable[[Fact], bool]:
        """Words are looked up among the names once, since wording every fact would be slow."""
        ontology, names = self.ontology, self.session.catalogue.names
        wordings = {
            name: fact_text(ontology, Fact(name, ("",) * len(signature.places)))
            for name, signature in ontology.predicates.items()
        }
        tests = [
            (
                word,
                {
                    *names[Kind.PREDICATE].find(word),
                    *(n for n, text in wordings.items() if matches(word, text)),
                },
                set(names[Kind.INSTANCE].find(word)),
            )
            for word in query.split()
        ]

        def fits(fact: Fact) -> bool:
            return all(
                fact.predicate in predicates
                or not instances.isdisjoint(fact.args)
                or any(matches(word, arg.text) for arg in fact.args if not isinstance(arg, str))
                for word, predicates, instances in tests
            )

        return fits
