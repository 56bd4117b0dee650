from .briefings import Briefing as Briefing, Concern as Concern, briefing as briefing
from .history import POLICIES as POLICIES, described as described, events as events
from .redlines import marked as marked, redline as redline, rows_between as rows_between
from .waiting import Awaited as Awaited, waiting_for as waiting_for
