from . import html as html
from .html import grid as grid, words as words
from .sheet import MARGIN as MARGIN, Checklist as Checklist, Paper as Paper, local_paper as local_paper
