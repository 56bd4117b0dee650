"""The background services. Each imports its reasoning only once it runs, in its own process."""

from __future__ import annotations

import contextlib
from functools import partial

from marshal_core.assistant.tasks import Inbox, Service, TaskState, run_each
from marshal_core.model.training import Subject


def _analyse(inbox: Inbox) -> None:
    from marshal_core.assistant.analyser import Analyser
    from marshal_core.assistant.retrieval_service import RetrievalService

    analyser, retrieval = Analyser(inbox.announce), RetrievalService(inbox.announce)
    while True:
        tasks = [inbox.take()]
        while not inbox.is_empty:
            tasks.append(inbox.take())
        retrieval.handle(tasks)
        analyser.handle([task.request for task in tasks])


def _read(inbox: Inbox) -> None:
    from marshal_core.assistant.reader import ReaderService

    reader = ReaderService()
    while True:
        while inbox.is_empty and reader.linker.prepare():
            pass
        inbox.run_next(reader.handle)


def _mine(task: TaskState) -> object:
    """Answer an AskTerms or an AskAcceptance."""
    from marshal_core.assistant.messages import AskTerms
    from marshal_core.authoring.vocabulary.accepting import acceptance
    from marshal_core.authoring.vocabulary.mining import proposals
    from marshal_core.text.tagging.tagger import Tagger

    request, tagger = task.request, Tagger.installed()
    if not isinstance(request, AskTerms):
        return acceptance(request.ontology, request.proposal, tagger, request.dismissal)
    for proposal in proposals(request.ontology, tagger):
        if task.cancelled or proposal.read == proposal.total:
            return proposal
        task.send(proposal)
    return None


def _learn_rules(task: TaskState) -> object:
    """Answer an Ontology with its ProposedRules."""
    from marshal_core.authoring.rules.learning import learn

    return learn(task.request)


def _import(task: TaskState) -> None:
    """Answer an AskImport."""
    from marshal_core.authoring.reading.linker import import_linker
    from marshal_core.text.encoder import Encoder
    from marshal_core.text.meaning import Meanings
    from marshal_core.workspace.importing import documents_in, read_files

    request = task.request
    task.send(files := documents_in(request.paths, request.own))
    encoder = Encoder.installed()
    linker = import_linker(request.ontology, Meanings(encoder) if encoder else None)
    for found in read_files(files, request.ontology, linker.link_all, request.any_text):
        task.send(found)


def _repair(task: TaskState) -> str:
    """Send each Repair for an AskRepairs. Return why there is none, or "" if there are some."""
    from marshal_core.repair.repairer import repairs, why_none
    from marshal_core.simulation.world import World

    question, found = task.request, False
    world = World(question.ontology, question.timed)
    for repair in repairs(world, question.procedure, question.engine):
        found = True
        task.send(repair)
    return "" if found else why_none(world, question.procedure)


def _train(task: TaskState) -> bool:
    """Report the TrainingProgress of a Train. Return whether it finished, or else stopped at a checkpoint."""
    from marshal_core.assistant.models import Models, OntologyModels, library_models
    from marshal_core.neural.cards import DEFAULTS
    from marshal_core.retrieval.index import ProcedureIndex

    paths, ontology = task.request.paths, task.request.ontology
    models: Models = OntologyModels(paths.sources, ontology)
    if task.request.subject is Subject.PROCEDURES:
        models = library_models(paths, ontology, ProcedureIndex(ontology).graphs().values())
    # Only the command line has a use for the models' names.
    plain = {DEFAULTS["sgem"]: "the shortlisting network", DEFAULTS["sgmn"]: "the estimating network"}
    previous = ""
    with contextlib.closing(models.training().steps()) as steps:
        for progress in steps:
            if task.cancelled:
                return False
            activity = " ".join(plain.get(word, word) for word in progress.activity.split())
            task.report(progress._replace(activity=activity), urgent=activity != previous)
            previous = activity
    return True


def _install(task: TaskState) -> None:
    """Install the encoder for an InstallEncoder, and report the share that is done."""
    from marshal_core.workspace.encoder_setup import download, install_from

    if folder := task.request.folder:
        install_from(folder)
    else:
        download(task.report)


# Long work gives way to the window and the reader, which the author is waiting for.
ANALYSER = Service("analyser", "The background analysis", 15, _analyse)
READER = Service("reader", "The reading of steps", 1, _read)
MINER = Service("miner", "The mining of the vocabulary", 5, partial(run_each, _mine), disposable=True)
LEARNER = Service("learner", "The learning of rules", 5, partial(run_each, _learn_rules), disposable=True)
IMPORTER = Service("importer", "The import", 1, partial(run_each, _import), disposable=True)
REPAIRER = Service(
    "repairer", "The search for repairs", 15, partial(run_each, _repair), disposable=True, runs_programs=True
)
TRAINER = Service("trainer", "Training", 19, partial(run_each, _train), disposable=True)
INSTALLER = Service(
    "installer", "The encoder's installation", 0, partial(run_each, _install), disposable=True
)
