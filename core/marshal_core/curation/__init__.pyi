from .amending import group_of as group_of, name_given as name_given, renamed as renamed, without as without
from .review import (
    FILING as FILING,
    REWRITING as REWRITING,
    acceptable as acceptable,
    acceptance_changes as acceptance_changes,
    like_cases as like_cases,
    moves as moves,
    shown as shown,
    transferred as transferred,
    verdict_changes as verdict_changes,
)
from .review_queue import ReviewQueue as ReviewQueue, ReviewStatus as ReviewStatus
