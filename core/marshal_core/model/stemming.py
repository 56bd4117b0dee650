"""English words without their endings."""

from __future__ import annotations

import re
from functools import lru_cache

IRREGULAR = {
    form: forms.split()[0]
    for forms in (
        "take took taken",
        "give gave given",
        "go went gone goes going",
        "get got gotten",
        "hold held",
        "leave left",
        "drive drove driven",
        "fly flew flown",
        "wear wore worn",
        "bring brought",
        "make made",
        "send sent",
        "feed fed",
        "run ran",
        "spin spun",
        "freeze froze frozen",
        "shake shook shaken",
        "throw threw thrown",
        "draw drew drawn",
        "keep kept",
        "build built",
        "hang hung",
        "write wrote written",
        "use used using",
    )
    for form in forms.split()[1:]
}
_ENDING = re.compile(r"(?<=..)(ies|ied)$|(?<=..[^siu])s$|(?<=..[^e])ed$|(?<=...)ings?$")


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """What the inflections of a lower-case word share: stow, stows, stowed and stowing; analyse, analyze."""
    if len(word) < 3 or not word.isalpha():
        return word.lstrip("0") or "0" if word.isdigit() else word
    # "left" is a side far more often than it is a verb.
    word = word if word == "left" else IRREGULAR.get(word, word)
    if (ending := _ENDING.search(word)) and re.search("[aeiouy]", word[: ending.start()]):
        word = word[: ending.start()] + ("y" if ending[1] else "")
    word = word.removesuffix("e") if len(word) > 3 else word
    word = word[:-1] if len(word) > 3 and word[-1] == word[-2] else word
    return re.sub(r"(?<=..[iy])z$", "s", word)
