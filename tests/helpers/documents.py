"""What the tests of documents share."""

from marshal_core.model.procedures import StepKind, outline

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def sketch(steps):
    """A line for each step: a dash for each level below the top, its kind unless it is text, and its text."""
    return [
        "-" * (len(place) - 1) + ("" if step.kind is StepKind.TEXT else f"{step.kind}: ") + step.text
        for place, step in outline(steps)
    ]


def sketched(document):
    """The sketch of an imported document's procedure."""
    return sketch(document.procedure.steps)
