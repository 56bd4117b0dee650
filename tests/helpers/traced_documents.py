"""Random Word documents in which every word is unique, so that each can be traced through an import."""

import random
import re
from itertools import count

from marshal_core.formats.documents.original import Role
from marshal_core.model.procedures import full_text, outline
from tests.helpers.word_files import (
    field,
    item,
    level,
    lists,
    paragraph,
    run,
    style,
    styled,
    table,
    text_box,
    word_file,
)

WORD = re.compile(r"q\d+z[⁰¹²³⁴-⁹₀-₉µ]*")
RAISED = '<vertAlign val="superscript"/>'
CHANGE = 'author="a" date="2020-01-01T00:00:00Z"'
STYLES = (
    style("Power", RAISED)
    + style("Exponent", more='<basedOn val="Power"/>')
    + style("Greek", '<rFonts ascii="Symbol" hAnsi="Symbol"/>')
    + style("Gone", "<strike/>")
    + style("Unseen", "<vanish/>")
)
OPENINGS = ("Open the", "Add 5 mL of", "The pump is", "If it leaks, close the", "Spare", "WARNING:", "Note:")
HEADINGS = ("Materials", "Procedure", "Scope", "Draining", "Safety")
COLUMNS = (("Step", "Action", "Who", "Result"), ("IF", "THEN"), ("Part", "Size", "Kept"), ("IV", "EV1"))
NUMBERING = lists(
    level(0) + level(1, "lowerLetter", "%2)") + level(2, "lowerRoman", "(%3)"),
    level(0, "bullet", "•") + level(1, "bullet", "•") + level(2, "bullet", "•"),
    level(0, "upperRoman") + level(1, text="%1.%2") + level(2, text="%1.%2.%3", more="<isLgl/>"),
    more='<num numId="4"><abstractNumId val="1"/></num>'
    '<num numId="5"><abstractNumId val="1"/>'
    '<lvlOverride ilvl="0"><startOverride val="3"/></lvlOverride></num>',
)


class Generated:
    """A document's `data`, with the words that are to be `read`, the `struck` and the `unseen`."""

    def __init__(self, seed, passages=14):
        self._random, self._numbers, self._notes = random.Random(seed), count(1), []
        self.read, self.struck, self.unseen = set(), set(), set()
        body = [styled("Title", f"Job {self._word()}"), *(self._passage() for _ in range(passages))]
        body.append(item(f"Sign the {self._word()}"))
        header = paragraph(self._random.choice(("SOP ", "CAUTION: ")), self._word())
        notes = "".join(f'<footnote id="{n}">{note}</footnote>' for n, note in enumerate(self._notes, 2))
        self.data = word_file(*body, styles=STYLES, numbering=NUMBERING, header=header, footnotes=notes)

    def _word(self, into=None, ending=""):
        word = f"q{next(self._numbers)}z"
        (self.read if into is None else into).add(word + ending)
        return word

    def _run(self):
        word, choose = self._word, self._random.choice
        makers = (
            lambda: run(word(), choose(("", "<b/>", "<i/>", '<u val="single"/>'))),
            lambda: "".join(map(run, word())),
            lambda: (
                run(word(ending="⁶"))
                + run("6", choose((RAISED, '<rStyle val="Exponent"/>', '<position val="8"/>')))
            ),
            lambda: run(word(ending="₂")) + run("2", '<vertAlign val="subscript"/>'),
            lambda: (
                run(word(ending="µ"))
                + choose((run("m", '<rStyle val="Greek"/>'), '<r><sym font="Symbol" char="F06D"/></r>'))
            ),
            lambda: run(word(self.struck), choose(("<strike/>", '<rStyle val="Gone"/>'))),
            lambda: run(word(self.unseen), choose(("<vanish/>", '<rStyle val="Unseen"/>'))),
            lambda: (
                f'<del id="{next(self._numbers)}" {CHANGE}>'
                f"<r><delText>{word(self.unseen)}</delText></r></del>"
            ),
            lambda: f'<ins id="{next(self._numbers)}" {CHANGE}>{run(word())}</ins>',
            lambda: field(f'HYPERLINK "https://example.org/{word(self.unseen)}"', word()),
            lambda: f"<sdt><sdtPr/><sdtContent>{run(word())}</sdtContent></sdt>",
            lambda: f"<r><{choose(('br', 'tab'))}/></r>{run(word())}",
        )
        return run(" ") + choose(makers)()

    def _words(self):
        opening = run(f"{self._random.choice(OPENINGS)} {self._word()}")
        runs = (self._run() for _ in range(self._random.randrange(4)))
        return opening + "".join(runs) + run(self._random.choice((" now.", " now", " thus:")))

    def _item(self, *more):
        choose = self._random.choice
        number = choose((1, 1, 1, 2, 3, 4, 5))
        # A list that starts again does so at its top level.
        return item(self._words(), *more, number=number, at=choose((0, 0, 1, 2)) * (number != 5))

    def _footnote(self):
        self._notes.append(paragraph(self._words()))
        return f'<r><footnoteReference id="{len(self._notes) + 1}"/></r>'

    def _table(self):
        headings = self._random.choice(COLUMNS)
        cells = (
            lambda: paragraph(self._words()),
            self._word,
            paragraph,
            lambda: paragraph(self._words()) + item(self._words(), number=2),
        )
        rows = [[self._random.choice(cells)() for _ in headings] for _ in range(self._random.randint(1, 3))]
        return table(headings, *rows) + paragraph()

    def _passage(self):
        makers = (
            *[self._item] * 5,
            *[lambda: paragraph(self._words())] * 2,
            lambda: styled("Part", f"{self._random.choice(HEADINGS)} for {self._word()}"),
            lambda: paragraph(run(f"Day {self._word()}", "<b/>")),
            lambda: paragraph(self._random.choice(("WARNING", "Note:", "Owner:"))) + paragraph(self._words()),
            lambda: self._item(self._footnote()),
            lambda: self._item(text_box(paragraph(f"WARNING: {self._word()}"))),
            lambda: table([paragraph("CAUTION") + paragraph(self._words())]) + paragraph(),
            self._table,
        )
        return self._random.choice(makers)()


def kept_text(document):
    """Every word of an imported document's procedure."""
    procedure = document.procedure
    steps = (" ".join((full_text(step), step.actor, *step.tools)) for _, step in outline(procedure.steps))
    return "\n".join((procedure.title, procedure.purpose, procedure.number, procedure.owner, *steps))


def listed_text(document):
    """Every word that an import lists as left out."""
    return "\n".join(each.text for each in document.original if each.role is Role.LEFT_OUT)
