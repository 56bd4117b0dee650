"""What passes between the window's process and the analyser's or the reader's."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from marshal_core.authoring.reading.readings import Reading, Unknown
from marshal_core.authoring.reading.rereading import Rereading
from marshal_core.model.advice import Insights, Portrait, Settings, SimilarityMap, Suggestion
from marshal_core.model.edits import Edit
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Finding, Resolution
from marshal_core.model.ontology import Ontology
from marshal_core.model.precedents import LibraryAdvice, LibrarySummary
from marshal_core.model.procedures import Place, Procedure
from marshal_core.model.records import Origin
from marshal_core.model.training import ModelStatus, WorkspacePaths


class Load(Struct, frozen=True):
    revision: int
    ontology: Ontology


class Apply(Struct, frozen=True):
    revision: int
    edits: list[Edit]


class Pause(Struct, frozen=True):
    """Stop analysing until the next edit or change of settings. Questions are still answered."""


class AskInstance(Struct, frozen=True):
    """Answered by a Suggestion. For an instance still being typed, `facts` are those so far."""

    name: str
    facts: tuple[Fact, ...] | None = None


class AskCategory(Struct, frozen=True):
    """Answered by a Portrait."""

    name: str


class AskInsights(Struct, frozen=True):
    """Answered by Insights, and then by the slower SimilarityMap."""


class AskTerm(Struct, frozen=True):
    """Answered by TermAdvice. `origin` is recorded on whatever term the author goes on to add."""

    word: Unknown
    origin: Origin


class TermAdvice(Struct, frozen=True):
    """What an unknown word may be, the likeliest first: "Same as wrench?", "New instance, probably..."

    After an option's changes are made, link the step again.
    """

    word: Unknown
    options: tuple[Resolution, ...]


class AskPrecedents(Struct, frozen=True):
    """Answered by LibraryAdvice with the same ticket. Steps are suggested only to one who is `writing`.

    `draft` is the procedure with words that are still being typed. `folder` may hold similarity.toml.
    """

    procedure: str
    ticket: int = 0
    folder: Path | None = None
    writing: bool = False
    caret: Place | None = None
    draft: Procedure | None = None


class AskSurvey(Struct, frozen=True):
    """Answered by a Survey."""


class AskModels(Struct, frozen=True):
    """Answered by a ModelStatus for each subject. The workspace's cached models are used from now on.

    `renewed` if the ontology's has just been trained, so that findings which rest on it are out of date.
    """

    site: WorkspacePaths
    renewed: bool = False


class AskReadings(Struct, frozen=True):
    """Answered by the reader with Readings of the same ticket. A later one about the procedure ends it."""

    procedure: str
    ticket: int
    places: tuple[Place, ...]


class AskAlternatives(AskReadings, frozen=True):
    """As AskReadings, for readings that are only shown. Any later one of these ends it."""


class Readings(Struct, frozen=True):
    """The next of the readings that were asked for. `settled` is true of the last."""

    ticket: int
    readings: dict[Place, Reading]
    settled: bool


class AskRereading(Struct, frozen=True):
    """Answered by the reader with a Reread."""

    procedure: str


class Reread(Struct, frozen=True):
    """How a stored procedure would change if it were read again, or None if it could not be read."""

    procedure: str
    rereading: Rereading | None


class Findings(Struct, frozen=True):
    """All findings so far, decided ones too, which replace the earlier ones. Most urgent first.

    `settled` is true once they equal a fresh analysis of the ontology at `revision`.
    """

    revision: int
    findings: tuple[Finding, ...]
    settled: bool


class Progress(Struct, frozen=True):
    """What the analyser is doing. `activity` is empty when it is idle."""

    activity: str
    fraction: float = 0.0


class Trouble(Struct, frozen=True):
    """Something failed in the background. The user's work is unaffected."""

    message: str


Question = (
    AskInstance
    | AskCategory
    | AskInsights
    | AskTerm
    | AskPrecedents
    | AskSurvey
    | AskModels
    | AskReadings
    | AskRereading
)
Request = Load | Apply | Pause | Settings | Question
Reply = (
    Findings
    | Progress
    | Trouble
    | Suggestion
    | Portrait
    | Insights
    | SimilarityMap
    | TermAdvice
    | LibraryAdvice
    | LibrarySummary
    | ModelStatus
    | Readings
    | Reread
)
