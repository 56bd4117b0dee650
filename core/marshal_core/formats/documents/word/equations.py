"""Word's equations as mathematics on one line, with brackets wherever the layout did their work."""

from __future__ import annotations

import re

from marshal_core.formats.documents.word.package import Element, children, find, is_on, name_of, value

_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
_SINGLE = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_]|\([^()]*\)|\|[^|]*\||\[[^\[\]]*\]")
_PLAIN = {"oMath", "e", "r", "num", "den", "sub", "sup", "deg", "lim", "fName", "box", "borderBox", "ins"}
_UNSEEN = {"del", "moveFrom", "bookmarkStart", "bookmarkEnd", "proofErr", "lastRenderedPageBreak"}


class Equation:
    """An equation's `text`. `unknown` names the parts of it whose layout is lost."""

    def __init__(self, element: Element) -> None:
        self.unknown: list[str] = []
        self.text = self._read(element)

    def _read(self, element: Element | None) -> str:
        if element is None or (name := name_of(element)) in _UNSEEN or name.endswith("Pr"):
            return ""

        def part(tag: str) -> str:
            return self._read(find(element, f"m:{tag}"))

        def sign(tag: str, usual: str) -> str:
            return usual if (found := value(element, f"m:{name}Pr/m:{tag}", "")) is None else found

        def each(tag: str = "e") -> list[str]:
            return [self._read(child) for child in children(element, f"m:{tag}")]

        match name:
            case "t":
                return element.text or ""
            case "oMathPara":
                return "; ".join(each("oMath"))
            case "eqArr":
                return "; ".join(each()).replace("&", "")
            case "f" if sign("type", "bar") == "noBar":
                return f"{part('num')} over {part('den')}"
            case "f":
                return f"{_grouped(part('num'))}/{_grouped(part('den'))}"
            case "sSub" | "sSup" | "sSubSup":
                return _grouped(part("e"), words=True) + _scripts(part("sub"), part("sup"))
            case "sPre":
                return f"{_scripts(part('sub'), part('sup'))} {_grouped(part('e'), words=True)}"
            case "limLow":
                return part("e") + _scripts(part("lim"), "")
            case "limUpp":
                return part("e") + _scripts("", part("lim"))
            case "rad":
                degree = "" if is_on(value(element, "m:radPr/m:degHide", "1")) else part("deg")
                root, inner = _ROOTS.get(degree), _grouped(part("e"))
                return root + inner if root else f"{inner}^(1/{_grouped(degree)})"
            case "d":
                return sign("begChr", "(") + sign("sepChr", "|").join(each()) + sign("endChr", ")")
            case "nary":
                return f"{sign('chr', '∫')}{_scripts(part('sub'), part('sup'))} {_grouped(part('e'))}"
            case "func":
                return f"{part('fName')} {_grouped(part('e'))}"
            case "acc":
                return _grouped(part("e")) + sign("chr", "\u0302")
            case "bar":
                return _grouped(part("e")) + ("\u0305" if sign("pos", "bot") == "top" else "\u0332")
            case "m":
                return f"[{'; '.join(each('mr'))}]"
            case "mr":
                return ", ".join(each())
        if name not in _PLAIN:
            self.unknown.append(name)
        return self._sequence(element)

    def _sequence(self, element: Element) -> str:
        """What stands beside a fraction, a root or a script must not read as a part of it."""
        pieces = [(name_of(child), text) for child in element if (text := self._read(child))]
        line = ""
        for at, (name, text) in enumerate(pieces):
            after = pieces[at + 1][1][0] if at + 1 < len(pieces) else ""
            if name == "f" and line[-1:].isdigit() and re.fullmatch(r"\d+/\d+", text):
                text = f" {text}"  # one and a half
            elif name == "f" and (re.fullmatch(r"[\w)/÷]", line[-1:]) or re.fullmatch(r"[\w(]", after)):
                text = f"({text})"
            elif name.startswith(("sS", "rad", "nary", "func", "lim")):
                text = (
                    (" " if line[-1:].isdigit() and text[0].isdigit() else "")
                    + text
                    + (" " if after.isalnum() else "")
                )
            line += text
        return line


def _grouped(text: str, words: bool = False) -> str:
    return text if _SINGLE.fullmatch(text) or (words and text.isalnum()) or not text else f"({text})"


def _scripts(below: str, above: str) -> str:
    return "".join(mark + _grouped(text) for mark, text in (("_", below), ("^", above)) if text)
