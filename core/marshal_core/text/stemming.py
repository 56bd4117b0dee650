"""English words without their endings."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

import Stemmer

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
        "withdraw withdrew withdrawn",
        "undo undid undone",
        "bleed bled",
        "blow blew blown",
        "use used using",
    )
    for form in forms.split()[1:]
}
_INFLECTION = re.compile(r"(?:ings?|ed|es|e|s)$")


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """What the inflections of a lower-case word share: stow, stows, stowed and stowing; analyse, analyze.

    Snowball finds the root. Its other endings are put back, since an insulator is not insulation.
    """
    if len(word) < 3 or not word.isalpha():
        return word.lstrip("0") or "0" if word.isdigit() else word
    # "left" is a side far more often than it is a verb.
    word = word if word == "left" else IRREGULAR.get(word, word)
    root: str = Stemmer.Stemmer("english", 0).stemWord(word)  # An instance cannot be shared by threads.
    plain = _INFLECTION.sub("", word)
    if plain.startswith(root) and plain[len(root) :] != root[-1]:
        root = re.sub("y$", "i", plain) if plain != root else root
    return re.sub(r"(?<=..[iy])z$", "s", root)


def base_form(verb: str, is_word: Callable[[str], bool]) -> str:
    """The form that an order has: "stow" for "stowed", as far as a dictionary can tell."""
    plain = _INFLECTION.sub("", verb)
    forms = (IRREGULAR.get(verb, plain), f"{plain}e", plain[:-1], f"{plain[:-1]}y")
    fitting = [form for form in forms if stem(form) == stem(verb)]
    return next(filter(is_word, fitting), fitting[0] if verb.endswith("ed") and fitting else verb)
