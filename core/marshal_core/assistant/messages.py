"""The requests to the background services, and those of their replies that are not the model's own values."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from marshal_core.authoring.reading.readings import Reading, Unknown
from marshal_core.authoring.vocabulary.proposal import Proposal
from marshal_core.model.advice import Insights, Placement, Portrait, Settings, SimilarityMap, Suggestion
from marshal_core.model.edits import Edit
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Finding, Resolution
from marshal_core.model.ontology import Ontology
from marshal_core.model.precedents import LibrarySummary, TaskMatches
from marshal_core.model.procedures import Place, Procedure
from marshal_core.model.records import Decision, Origin
from marshal_core.model.training import ModelStatus, Subject, WorkspacePaths
from marshal_core.repair.engines import Engine


class Load(Struct, frozen=True):
    """The whole ontology, in place of the process's copy."""

    revision: int
    ontology: Ontology


class Apply(Struct, frozen=True):
    """Edits to the process's copy of the ontology."""

    revision: int
    edits: list[Edit]


class Pause(Struct, frozen=True):
    """A request to stop analysing until the next edit or change of settings. Questions still get answers."""


class AskInstance(Struct, frozen=True):
    """A question for a Suggestion. For an instance still being typed, `facts` are those so far."""

    name: str
    facts: tuple[Fact, ...] | None = None


class AskCategory(Struct, frozen=True):
    """A question for a Portrait."""

    name: str


class AskParents(Struct, frozen=True):
    """A question for the Placements of terms that are not categories yet."""

    terms: tuple[str, ...]


class Placements(Struct, frozen=True):
    """A Placement for each term, in their order."""

    placements: tuple[Placement, ...]


class AskInsights(Struct, frozen=True):
    """A question for Insights, and then for the slower SimilarityMap."""


class AskTerm(Struct, frozen=True):
    """A question for TermAdvice. `origin` is recorded on whatever term the author goes on to add."""

    word: Unknown
    origin: Origin


class TermAdvice(Struct, frozen=True):
    """What an unknown word may be, the likeliest first: "Same as wrench?", "New instance, probably..."

    After an option's changes are made, link the step again.
    """

    word: Unknown
    options: tuple[Resolution, ...]


class AskPrecedents(Struct, frozen=True):
    """A task whose results are LibraryAdvice, each better than the last.

    Steps are suggested only to one who is `writing`. `draft` is the procedure with words that are still being
    typed. `folder` may hold similarity.toml.
    """

    procedure: str
    folder: Path | None = None
    writing: bool = False
    caret: Place | None = None
    draft: Procedure | None = None


class AskSurvey(Struct, frozen=True):
    """A question for a LibrarySummary."""


class AskTask(Struct, frozen=True):
    """A question for the TaskMatches of a task that is described in words."""

    task: str


class AskModels(Struct, frozen=True):
    """A question for each subject's ModelStatus. The workspace's cached models are used from now on.

    `renewed` if the ontology's has just been trained, so that findings which rest on it are out of date.
    """

    paths: WorkspacePaths
    renewed: bool = False


class AskReadings(Struct, frozen=True):
    """A task for the reader. Its results are batches of Readings, and it ends with the last."""

    procedure: str
    places: tuple[Place, ...]
    draft: Procedure | None = None  # to read in place of the stored one


Readings = dict[Place, Reading]


class AskRereading(Struct, frozen=True):
    """A task for the reader, which ends with the Rereading of a stored procedure."""

    procedure: str


class AskTerms(Struct, frozen=True):
    """A task for the miner. Its results are Proposals from more and more steps, and it ends with the last."""

    ontology: Ontology


class AskAcceptance(Struct, frozen=True):
    """A task for the miner, which ends with the Acceptance of a proposal."""

    ontology: Ontology
    proposal: Proposal
    dismissal: Decision


class AskImport(Struct, frozen=True):
    """A task for the importer. Its results are the list of files, and then an ImportedFile for each in turn.

    `own` are the workspace's paths, which are not taken from a folder.
    """

    paths: list[Path]
    own: list[Path]
    ontology: Ontology
    any_text: bool = False


class AskRepairs(Struct, frozen=True):
    """A task for the repairer. `timed` are the world's facts that change with the clock."""

    ontology: Ontology
    procedure: Procedure
    timed: tuple[Fact, ...] = ()
    engine: Engine | None = None


class Train(Struct, frozen=True):
    """A task for the trainer, which goes on from the last checkpoint."""

    subject: Subject
    paths: WorkspacePaths
    ontology: Ontology


class InstallEncoder(Struct, frozen=True):
    """A task for the installer. Without a folder to copy from, it downloads."""

    folder: Path | None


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
    """A failure in the background. The user's work is unaffected."""

    message: str


Question = AskInstance | AskCategory | AskParents | AskInsights | AskTerm | AskSurvey | AskTask | AskModels
Request = Load | Apply | Pause | Settings | Question
Reply = (
    Findings
    | Progress
    | Trouble
    | Suggestion
    | Portrait
    | Placements
    | Insights
    | SimilarityMap
    | TermAdvice
    | LibrarySummary
    | TaskMatches
    | ModelStatus
)
