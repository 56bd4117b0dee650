from .adoption import Adoption as Adoption, AdoptionPolicy as AdoptionPolicy
from .analysis import Analysis as Analysis
from .logs import log_path as log_path, start_logging as start_logging
from .messages import (
    AskAcceptance as AskAcceptance,
    AskCategory as AskCategory,
    AskImport as AskImport,
    AskInsights as AskInsights,
    AskInstance as AskInstance,
    AskModels as AskModels,
    AskParents as AskParents,
    AskPrecedents as AskPrecedents,
    AskReadings as AskReadings,
    AskRepairs as AskRepairs,
    AskRereading as AskRereading,
    AskSurvey as AskSurvey,
    AskTask as AskTask,
    AskTerm as AskTerm,
    AskTerms as AskTerms,
    Findings as Findings,
    InstallEncoder as InstallEncoder,
    Pause as Pause,
    Placements as Placements,
    Progress as Progress,
    Readings as Readings,
    TermAdvice as TermAdvice,
    Train as Train,
    Trouble as Trouble,
)
from .models import Models as Models, OntologyModels as OntologyModels, ProcedureModels as ProcedureModels
from .resident import ResidentWorker as ResidentWorker
from .services import (
    ANALYSER as ANALYSER,
    IMPORTER as IMPORTER,
    INSTALLER as INSTALLER,
    LEARNER as LEARNER,
    MINER as MINER,
    READER as READER,
    REPAIRER as REPAIRER,
    TRAINER as TRAINER,
)
from .tasks import TaskEnd as TaskEnd
from .worker import Worker as Worker
