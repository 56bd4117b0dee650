from .interview import (
    Answer as Answer,
    CategoryProfile as CategoryProfile,
    Interview as Interview,
    contrast as contrast,
)
from .memory import Forget as Forget, Prefer as Prefer, chosen as chosen, reordered as reordered
