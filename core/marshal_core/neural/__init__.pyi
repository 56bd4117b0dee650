from .cards import (
    DEFAULTS as DEFAULTS,
    ONTOLOGY_MODEL as ONTOLOGY_MODEL,
    PROCEDURE_MODELS as PROCEDURE_MODELS,
    ModelReport as ModelReport,
    SavedModel as SavedModel,
    TooLittleData as TooLittleData,
)
