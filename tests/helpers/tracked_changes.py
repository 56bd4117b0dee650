"""Edits of a Word file as a reviewer makes them."""

import copy
import re

from docx.oxml import OxmlElement
from docx.oxml.ns import qn


def tracked(tag, *children):
    change = OxmlElement(f"w:{tag}", {qn("w:id"): str(id(children) % 99991), qn("w:author"): "Reviewer"})
    change.extend(children)
    return change


def paragraph_with(file, words):
    return next(p for p in file.element.body.iter(qn("w:p")) if words in p.text)


def strike_out(run):
    run.addprevious(change := tracked("del"))
    change.append(run)
    for text in run.iter(qn("w:t")):
        text.tag = qn("w:delText")
    return change


def mark_end(paragraph, tag):
    paragraph.pPr.append(properties := OxmlElement("w:rPr"))
    properties.append(tracked(tag))


def run_of(text):
    (run := OxmlElement("w:r")).text = text
    return run


def replace_word(run, old, new, is_tracked):
    before, after = re.split(rf"\b{old}\b", run.text, maxsplit=1)
    gone, come, rest = (copy.deepcopy(run) for _ in range(3))
    run.text, gone.text, come.text, rest.text = before, old, new, after
    run.addnext(rest)
    run.addnext(tracked("ins", come) if is_tracked else come)
    if is_tracked:
        run.addnext(gone)
        strike_out(gone)
