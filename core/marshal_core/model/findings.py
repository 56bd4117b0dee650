"""The one shape of everything that Marshal says needs attention."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from marshal_core.model.draft import Change
from marshal_core.model.drift import Drift
from marshal_core.model.messages import Message
from marshal_core.model.names import Ref
from marshal_core.model.records import Topic
from marshal_core.model.slips import Quotation, Slip

GUESS = 0.5  # a resolution with less confidence is a guess


class FindingKind(StrEnum):
    """What a finding is about, the most urgent first."""

    APPROVAL = "approval"
    SLIP = "slip"
    MISCATEGORISED = "miscategorised"
    UNCATEGORISED = "uncategorised"
    MISPLACED = "misplaced"
    NEW_CATEGORY = "new_category"
    SUPERCATEGORY = "supercategory"
    INCONSISTENT = "inconsistent"
    INCOMPLETE = "incomplete"
    DUPLICATE = "duplicate"
    CONSTRAINT = "constraint"
    DEPRECATED = "deprecated"
    LABEL = "label"
    SPLIT = "split"
    NEW_TERM = "new_term"
    DRIFT = "drift"
    COPIES = "copies"

    @property
    def heading(self) -> str:
        return _HEADINGS[self]


_HEADINGS = {
    FindingKind.APPROVAL: "Approval",
    FindingKind.SLIP: "Slip",
    FindingKind.MISCATEGORISED: "Wrong category",
    FindingKind.UNCATEGORISED: "No category",
    FindingKind.MISPLACED: "Wrong parent",
    FindingKind.NEW_CATEGORY: "New category",
    FindingKind.SUPERCATEGORY: "New supercategory",
    FindingKind.INCONSISTENT: "Inconsistency",
    FindingKind.INCOMPLETE: "Missing fact",
    FindingKind.DUPLICATE: "Duplicate",
    FindingKind.CONSTRAINT: "Faulty constraint",
    FindingKind.DEPRECATED: "Deprecated term",
    FindingKind.LABEL: "Label",
    FindingKind.SPLIT: "Two categories in one",
    FindingKind.NEW_TERM: "New term",
    FindingKind.DRIFT: "Model drift",
    FindingKind.COPIES: "Copies that differ",
}


class Evidence(Struct, frozen=True):
    """The subject held against one thing, such as "pump, where it is filed". A line may be a `Message`."""

    title: str
    corresponds: tuple[str, ...] = ()  # what both have
    missing: tuple[str, ...] = ()  # what the subject lacks
    extra: tuple[str, ...] = ()  # what only the subject has
    remarks: tuple[str, ...] = ()


class Resolution(Struct, frozen=True):
    """One way to resolve a finding. `label` is an imperative: "Move to check_valve"."""

    label: Message
    changes: tuple[Change, ...]
    confidence: float | None = None
    consequence: str = ""  # what else follows from it, as a sentence


class DecidingQuestion(Struct, frozen=True):
    """What separates two resolutions, with the place of the one that each answer picks."""

    text: str
    yes: int
    no: int


class Finding(Struct, frozen=True):
    """Something that needs attention. `subjects` and `key` are its identity.

    `subjects` and `resolutions` are ranked.
    """

    kind: FindingKind
    subjects: tuple[Ref, ...]
    confidence: float
    message: Message
    evidence: tuple[Evidence, ...] = ()
    resolutions: tuple[Resolution, ...] = ()
    question: DecidingQuestion | None = None
    drift: Drift | None = None  # what the first resolution corrects
    key: str = ""
    slip: Slip | None = None
    quotations: tuple[Quotation, ...] = ()  # steps to show side by side, those of the main subject first

    @property
    def heading(self) -> str:
        return (self.slip.kind if self.slip else self.kind).heading

    @property
    def subject(self) -> Ref:
        return self.subjects[0]

    @property
    def topic(self) -> Topic:
        return Topic(self.kind.value, self.subjects, self.key)
