from .descriptions import describe as describe
from .mapping import StructureSimilarity as StructureSimilarity, match as match
from .sage import Generalisation as Generalisation, generalise as generalise
