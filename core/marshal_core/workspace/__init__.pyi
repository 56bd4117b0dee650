from .adopting import (
    Adopted as Adopted,
    Collected as Collected,
    Passage as Passage,
    adopt as adopt,
    adopted as adopted,
    collect as collect,
    free_procedure_name as free_procedure_name,
    passages as passages,
)
from .discovery import (
    ONTOLOGY_SUFFIXES as ONTOLOGY_SUFFIXES,
    find_sources as find_sources,
    is_rdf as is_rdf,
    is_vacant as is_vacant,
    opens_as_workspace as opens_as_workspace,
    problems_in as problems_in,
    workspace_of as workspace_of,
    workspace_of_procedure as workspace_of_procedure,
)
from .encoder_setup import (
    MEGABYTES as MEGABYTES,
    download as download,
    export_to as export_to,
    install_from as install_from,
)
from .export_requests import Exportable as Exportable, ExportFormat as ExportFormat
from .exporting import (
    export as export,
    export_findings as export_findings,
    format_for as format_for,
    formats_of as formats_of,
    require_free as require_free,
    suffixes_of as suffixes_of,
)
from .history import Phase as Phase, UndoEntry as UndoEntry
from .importing import (
    BPMN_SUFFIXES as BPMN_SUFFIXES,
    PROCEDURE_SUFFIXES as PROCEDURE_SUFFIXES,
    ImportedFile as ImportedFile,
    documents_in as documents_in,
    holds_a_procedure as holds_a_procedure,
    read_files as read_files,
    with_roles as with_roles,
)
from .journal import (
    Journal as Journal,
    Unsaved as Unsaved,
    clashes as clashes,
    discard_journal as discard_journal,
    interrupted as interrupted,
    is_news as is_news,
    journals as journals,
    read_journal as read_journal,
    restore as restore,
    unsaved as unsaved,
)
from .library_checks import check_all as check_all
from .library_index import indexed_library as indexed_library
from .procedure_exports import checklist_of as checklist_of
from .publishing import (
    procedure_named as procedure_named,
    publish as publish,
    publish_record as publish_record,
    publish_values as publish_values,
)
from .reviews import Review as Review, review_of as review_of
from .revisions import copy_at as copy_at, git as git
from .simulating import world_of as world_of
from .stamps import NAME_VARIABLE as NAME_VARIABLE, decision as decision, login as login, stamp as stamp
from .terms import Namer as Namer, languages as languages, provenance as provenance
from .workspace import (
    ChangedOutside as ChangedOutside,
    LinkedOutside as LinkedOutside,
    Workspace as Workspace,
)
