"""The options that bring an unknown word in as a new instance, or as a draft action."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from marshal_core.authoring.reading.readings import Unknown
from marshal_core.model.changes import AddInstance, SetAction, SetNote
from marshal_core.model.facts import Parameter
from marshal_core.model.findings import Resolution
from marshal_core.model.formulas import Action
from marshal_core.model.messages import Message
from marshal_core.model.names import Kind, Ref, free_name, legal_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note, Origin
from marshal_core.text.english import PARTICLES, is_serial
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.tokens import name_stems, name_words
from marshal_core.text.wording import display

# A category is the likely one if it holds this share of the terms that are used most like the word.
_MAJORITY = 0.6
_THIRD_PERSON = re.compile(r"(?:(?<=sh)|(?<=ch)|(?<=ss)|(?<=[xzo]))es$|(?<=..)(?<![siu])s$")


def new_instance(lexicon: Lexicon, word: Unknown, alike: Mapping[str, float], origin: Origin) -> Resolution:
    """`alike` scores known instances by how like the word they are used."""
    ontology = lexicon.ontology
    category = _category(lexicon, word, alike)
    text = " ".join(word.text.split())
    ref = Ref(Kind.INSTANCE, _unused(text, ontology.instances))
    note = Note("" if display(ontology, ref) == text else text, origin=origin)
    kind = display(ontology, Ref(Kind.CATEGORY, category))
    label = (
        f"New instance, probably {'an' if kind[0].lower() in 'aeio' else 'a'} {kind}"
        if category
        else "New instance"
    )
    return Resolution(
        Message(label), (AddInstance(ref.name, (category,) if category else ()), SetNote(ref, note))
    )


def draft_action(lexicon: Lexicon, word: Unknown, origin: Origin) -> Resolution:
    """It takes what the sentence speaks of, each under the category that other actions know it by."""
    ontology, frames = lexicon.ontology, lexicon.frames
    said = name_words(word.text)
    head = -2 if said[1:] and said[-1] in PARTICLES else -1
    said[head] = _THIRD_PERSON.sub("", re.sub("(?<=..)ies$", "y", said[head]))
    usual = Counter(c for frame in frames.actions.values() for slot in frame.slots for c in slot.categories)
    kinds = [max(_above(ontology, name), key=usual.__getitem__, default="") for name in word.arguments]
    agents = Counter(c for f in frames.actions.values() for s in f.slots if s.agent for c in s.categories)
    if 2 * agents.total() > len(frames.actions) and not agents.keys() & set(kinds[:1]):
        kinds.insert(0, max(sorted(agents), key=agents.__getitem__))
    # Beside open_hatch, "open" is named for what it opens.
    objects = [at for at, kind in enumerate(kinds) if kind and kind not in agents]
    if name_stems(said[0])[0] in frames.by_verb and objects:
        own = _above(ontology, word.arguments[objects[0] - len(kinds)])
        noun = name_words(own[0])[-1:]
        kinds[objects[0]] = [kind for kind in own if name_words(kind)[-1:] == noun][-1]
        said += noun
    if word.gap is not None:  # Without room for its object, the step would never link.
        kinds.insert(len(kinds) - len(word.arguments) + word.gap, "")
    ref = Ref(Kind.ACTION, _unused("_".join(said), ontology.actions))
    action = Action(tuple(_parameters(kinds)))
    takes = ", ".join(display(ontology, Ref(Kind.CATEGORY, kind)) if kind else "anything" for kind in kinds)
    label = f"New draft action “{display(ontology, ref)}”{takes and f' ({takes})'}"
    return Resolution(
        Message(label), (SetAction(ref.name, action), SetNote(ref, Note(origin=origin, draft=True)))
    )


def _category(lexicon: Lexicon, word: Unknown, alike: Mapping[str, float]) -> str:
    """By the word's own noun if that names a category, and else by the terms that are used like it."""
    ontology = lexicon.ontology
    allowed = () if word.slot is None else lexicon.frames.actions[word.action].slots[word.slot].categories

    def is_allowed(category: str) -> bool:
        return not allowed or not ontology.supers(category).isdisjoint(allowed)

    said = [stem for stem in name_stems(word.text) if not is_serial(stem)]
    headed = sorted(filter(is_allowed, lexicon.nouns.categories_headed(said[-1]) if said else ()))
    if spelled := [category for category in headed if {*name_stems(category)} <= {*said}]:
        return max(spelled, key=lambda category: len(name_stems(category)))
    best = max(alike.values(), default=0)
    nearest = [name for name, score in alike.items() if score >= best - 1e-6]
    votes = Counter(
        category for name in nearest for category in _above(ontology, name) if is_allowed(category)
    )
    if headed:
        return max(headed, key=votes.__getitem__)
    likely = [category for category, n in sorted(votes.items()) if n >= _MAJORITY * len(nearest)]
    return max(likely, key=lambda category: len(ontology.supers(category)), default=min(allowed, default=""))


def _above(ontology: Ontology, instance: str) -> list[str]:
    """Its categories and their ancestors, the most specific first."""
    found = {above for own in ontology.instances.get(instance, ()) for above in ontology.supers(own)}
    return sorted(found, key=lambda category: (-len(ontology.supers(category)), category))


def _parameters(kinds: Sequence[str]) -> Iterator[Parameter]:
    taken: list[str] = []
    for kind in kinds:
        taken.append(_unused(kind or "thing", taken))
        yield Parameter(f"?{taken[-1]}", (kind,) if kind else ())


def _unused(text: str, known: Iterable[str]) -> str:
    return free_name(legal_name(text), {name.lower() for name in known})
