"""The check for categories that stand beside the one whose name they are built on."""

from collections.abc import Iterator

from marshal_core.analogy.explain import few
from marshal_core.curation.categories import are_unrelated, category_label, concerning, is_variant
from marshal_core.curation.usage import grouped
from marshal_core.model.changes import MoveCategory
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import Message, names_of, say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import Merge
from marshal_core.text.noun_phrases import content_words, nouns

_SERIES = 3  # this many with a code after their name are one habit, and so one finding


def variant_siblings(ontology: Ontology) -> Iterator[Finding]:
    """Findings for such as "high-speed saw" or "saw 400-B" beside "saw"."""
    concern = concerning(ontology)
    current = sorted(name for name in concern if Ref(Kind.CATEGORY, name) not in ontology.deprecated)
    labels = {name: category_label(ontology, name) for name in current}
    named = grouped(current, lambda name: content_words(labels[name]))
    coded: dict[str, str] = {}
    worded: dict[str, str] = {}
    for name in current:
        said, parents = content_words(labels[name]), set(ontology.categories[name])
        parts = (part for size in range(len(said) - 1, 0, -1) for part in (said[:size], said[-size:]))
        heads = (
            head for part in parts for head in named.get(part, ()) if is_variant(labels[name], labels[head])
        )
        head = next(heads, None)
        if head and parents & {*ontology.categories[head]} and are_unrelated(ontology, name, head):
            (coded if nouns(labels[name]) == nouns(labels[head]) else worded)[name] = head
    if len(coded) >= _SERIES:
        yield _finding(ontology, coded, 0.7)
    else:
        yield from (_finding(ontology, {name: head}, 0.7) for name, head in coded.items())
    # Where it is common, it is the hierarchy's style.
    confidence = 0.6 if len(worded) <= 5 else 0.4
    for head, names in grouped(worded, worded.__getitem__).items():
        yield _finding(ontology, dict.fromkeys(names, head), confidence)


def _finding(ontology: Ontology, heads: dict[str, str], confidence: float) -> Finding:
    names, head = list(heads), next(iter(heads.values()))
    who, several = names_of(Kind.CATEGORY, names), len(names) > 1
    if len(set(heads.values())) > 1:
        message = say("{} each add only a code or an aside to the name of a category beside them.", who)
        put, merge = (
            Message("Put each under the one that it is named after"),
            Message("Merge each into that one"),
        )
    else:
        be = "seem to be kinds" if several else "seems to be a kind"
        message = say("{} {} of {:category}, and should not stand beside it.", who, be, head)
        put = say("Put {} under {:category}", "them" if several else "it", head)
        merge = say("Merge {} into {:category}", "them" if several else "it", head)
    moves = tuple(
        MoveCategory(
            name, tuple(p for p in ontology.categories[name] if p in ontology.categories[head]), (head,)
        )
        for name, head in heads.items()
    )
    merges = tuple(Merge(Kind.CATEGORY, name, head) for name, head in heads.items() if head not in heads)
    pairs = few([say("{:category} is named after {:category}.", *pair) for pair in heads.items()])
    return Finding(
        FindingKind.MISPLACED,
        tuple(Ref(Kind.CATEGORY, name) for name in names),
        confidence,
        message,
        (Evidence("Their names", remarks=pairs),),
        (Resolution(put, moves, confidence), Resolution(merge, merges, 0)),
        key="variant",
    )
