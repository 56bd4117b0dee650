"""A small laboratory document with one of everything, in a workspace."""

from pathlib import Path

from marshal_core.formats.procedures.text import loads
from marshal_core.model.changes import SetProcedure
from tests.helpers.pictures import png

TEXT = """Marshal procedure 2
title: Count cells with trypan blue
number: SOP-014
owner: Cell culture lab
purpose: Find the density and viability of a suspension before seeding.
- heading: Scope
    - prose: For <i>adherent</i> lines at 10<sup>5</sup> cells/mL. See step <see dil>2</see>.
    - prose: Read <link https://example.org/x>the maker's guide</link>.
    - prose: • Not for primary cells.
    - prose: • Not for clumped samples.
- heading: Safety
    - warning: Trypan blue may cause cancer. Wear gloves.
- heading: Materials
    - material: Trypan blue, 0.4%
        amount: 10 µL
        part: T8154
    - material: Haemocytometer
        part: Z359629
    - heading: Equipment
        - material: Microscope
        - material: Pipette
- heading: Procedure
    - Clean the chamber with H<sub>2</sub>O, then <b>dry it fully</b>.
    - Dilute the sample as in Table <see t>1</see>.
        anchor: dil
        - table: Table <see t>1</see>. Dilutions
            anchor: t
            head: Expected density | Volumes | <left>
            head: <up> | Sample | Dye
            row: 10<sup>5</sup> | 10 µL | 10 µL
            row: 10<sup>7</sup> | 2 µL | <up>
        - note: Count within 3 minutes, or live cells take up the dye.
    - Load the chamber
        - Touch the tip to the notch.
            takes: 10 s
        - caution: Do not overfill.
        - Wait for the cells to settle.
            - figure: Figure <see f>1</see>. The grid
                anchor: f
                picture: {picture}
    - record: Count the four corners.
        value: cells
            unit: per square
            low: 20
            high: 200
    - Run the script <code>count.py</code>.
        - code: for square in squares:
            |     total += count(square)
"""


def add_cell_count(workspace):
    """Put it into the workspace as "count", and return it."""
    procedure = loads(TEXT.format(picture=workspace.pictures.keep(Path("grid.png"), png())))
    workspace.history.do("", [SetProcedure("count", procedure)])
    return procedure
