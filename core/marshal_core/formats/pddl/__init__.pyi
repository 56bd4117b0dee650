from .formulas import read_formula as read_formula
from .new_files import domain_beside as domain_beside
from .plans import read_plan as read_plan
from .printing import print_term as print_term
from .siblings import SeveralProblems as SeveralProblems
