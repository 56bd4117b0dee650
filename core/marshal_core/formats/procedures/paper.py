"""The size of paper that a checklist is set for."""

from __future__ import annotations

import locale
import os
import re
from typing import NamedTuple

MARGIN = 15  # at each side, in millimetres


class Paper(NamedTuple):
    """`name` is the one in CSS. Sizes are in millimetres."""

    name: str
    width: float
    height: float


A4, LETTER = Paper("A4", 210, 297), Paper("letter", 215.9, 279.4)
# Where Letter is used, as POSIX names the country and as Windows does.
_LETTER_LANDS = re.compile(
    r"_(US|CA|MX|PR|BZ|CL|CO|CR|GT|NI|PA|PH|SV|VE|United States|Canada|Mexico|Puerto Rico|Belize|Chile"
    r"|Colombia|Costa Rica|Guatemala|Nicaragua|Panama|Philippines|El Salvador|Venezuela)\b"
)


def local_paper() -> Paper:
    named = filter(None, map(os.environ.get, ("LC_ALL", "LC_PAPER", "LANG")))
    return LETTER if _LETTER_LANDS.search(next(named, locale.setlocale(locale.LC_CTYPE))) else A4
