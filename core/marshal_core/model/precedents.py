"""What the library of procedures has to say: about the one being written, and about itself."""

from __future__ import annotations

from msgspec import Struct

from marshal_core.model.assessment import Status
from marshal_core.model.procedures import Choice, Place, Step


class Neighbour(Struct, frozen=True):
    """A similar procedure. Unless `proven`, a longer search might have found it more similar still."""

    name: str
    similarity: float
    proven: bool
    shared: int  # steps that the two have in common
    mapping: tuple[tuple[Place, Place], ...]  # from the query's steps to this one's, weak pairs too


class BorrowedStep(Struct, frozen=True):
    """A step of the procedure `source`, after the remarks that go with it, with its objects replaced."""

    source: str
    step: Step
    remarks: tuple[Step, ...] = ()
    parameters: tuple[Choice, ...] = ()  # which it uses, and the borrower lacks
    preparation: tuple[Step, ...] = ()  # new steps that go first, without which it would fail


class NextStep(Struct, frozen=True):
    """A step that could come next.

    `status` is what the step would have at the caret, after its preparation. It is never invalid.
    """

    borrowed: BorrowedStep
    status: Status | None


class OmittedStep(Struct, frozen=True):
    """Something that `count` of the `among` most similar procedures do before a step, and this one omits."""

    borrowed: BorrowedStep
    before: Place
    count: int
    among: int


class LibraryAdvice(Struct, frozen=True):
    """What the library has to say about one procedure.

    `proven` if no other procedure is nearer. `caveat` says what stood in the way, if anything did.
    """

    procedure: str
    neighbours: tuple[Neighbour, ...] = ()
    proven: bool = True
    next_steps: tuple[NextStep, ...] = ()
    omitted: tuple[OmittedStep, ...] = ()
    caveat: str = ""


class TaskMatch(Struct, frozen=True):
    """A procedure that may do a described task. `step` is the text of its step that is nearest to it."""

    name: str
    score: float
    step: str


class TaskMatches(Struct, frozen=True):
    """The procedures that were found for a described task, the likeliest first."""

    task: str
    matches: tuple[TaskMatch, ...]


class ProcedureCluster(Struct, frozen=True):
    """A named group of similar procedures."""

    name: str
    members: tuple[str, ...]


class NearDuplicate(Struct, frozen=True):
    """A near-duplicate: `share` of the steps of the two are the same, whichever objects they are done to."""

    name: str
    original: str
    share: float


class LibrarySummary(Struct, frozen=True):
    """The library's groups and near-duplicates.

    `words` holds each procedure's distinct words, in lower case and parted by spaces, for searching.
    """

    clusters: tuple[ProcedureCluster, ...]
    twins: tuple[NearDuplicate, ...]
    words: dict[str, str]
    lengths: dict[str, int]  # in steps
