import pytest

from marshal_core.model.tables import table_text
from tests.helpers.documents import sketched
from tests.helpers.traced_documents import kept_text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Mix 2*3*4 mL", "Mix 2*3*4 mL"),
        ("Delete <pod-name> if x <5", "Delete <pod-name> if x <5"),
        ("Seed 10<sup>5</sup> in ~~10~~ 20 &micro;L of H<sub>2</sub>O", "Seed 10⁵ in 20 µL of H₂O"),
        ("Stop `pump_a_1` and _pump_b_ for ~5 or ~6 s", "Stop pump_a_1 and pump_b for ~5 or ~6 s"),
        ("Read [the board][b]\n\n[b]: https://example.org", "Read the board"),
    ],
)
def test_notation_changes_no_number_and_hides_no_word(read, typed, shown):
    assert sketched(read(f"1. {typed}")) == [shown]


@pytest.mark.parametrize(
    "warning",
    [
        '!!! warning "Live parts"\n\n    Isolate it.',
        ":::warning Live parts\nIsolate it.\n:::",
        "> [!WARNING]\n> Live parts\n>\n> Isolate it.",
        "> **Warning**\n>\n> Live parts\n>\n> Isolate it.",
        '<div class="alert warning"><p>Live parts</p><p>Isolate it.</p></div>',
    ],
)
def test_a_box_is_one_warning(read, warning):
    document = read(f"1. Open it.\n\n{warning}\n\n2. Pull the fuse.")
    assert sketched(document) == ["Open it.", "warning: Live parts\nIsolate it.", "Pull the fuse."]


def test_a_limit_at_the_start_of_a_line_keeps_its_sign(read):
    assert sketched(read("1. Check that it is\n   > 5 bar")) == ["Check that it is", "-prose: > 5 bar"]


def test_code_is_kept_word_for_word_within_its_step(read):
    code = "# stop it first\nrm -r /tmp/*.log /cache/*\n- name:  <a>\n\n  days: 30"
    fenced = "".join(f"   {line}\n" for line in ("```sh", *code.split("\n"), "```"))
    assert sketched(read(f"1. Run:\n\n{fenced}\n2. Go.")) == ["Run:", f"-code: {code}", "Go."]


def test_front_matter_comments_and_footnotes_are_no_steps(read):
    matter = "---\ntitle: Release\ntags:\n  - a\n---\n"
    text = matter + "- [ ] Tag it[^1]\n<!--\n- [ ] Drop it\n-->\n- [x] Post it\n\n[^1]: Daily."
    document = read(text)
    assert (document.procedure.title, sketched(document)) == (
        "Release",
        ["Tag it [1]", "-note: [1] Daily.", "Post it"],
    )
    assert [line.partition(": T")[0][:11] for line in document.left_out] == ["“tags: - a”", "“- [ ] Drop"]


def test_a_cell_beyond_the_headings_is_kept(read):
    step = read("1. Mix\n\nPart | mL\n--- | ---\nA | 2 | cold\n").procedure.step((0, 0))
    assert table_text(step.table) == "Part | mL\nA | 2 | cold"


def test_steps_that_are_struck_out_whole_are_left_out(read):
    document = read("1. Open it.\n\n<del>\n\n2. Heat it to 90 °C.\n\n</del>\n\n3. Close it.")
    assert sketched(document) == ["Open it.", "Close it."]
    assert document.left_out == ["“Heat it to 90 °C.”: Text that is struck through is left out."]


def test_words_between_the_items_of_a_list_and_an_authors_own_footnotes_are_kept(read):
    text = '<ol>q1z<li>Open it.</li>q2z<!-- -->q3z<li>Close it.</li></ol>\n\n<div class="footnotes">q4z</div>'
    kept = kept_text(read(text))
    assert all(f"q{n}z" in kept for n in range(1, 5))


def test_a_footnote_that_nothing_cites_and_a_lone_number_are_listed_as_left_out(read):
    document = read("1. Open it.\n2.\n3. Set it to\n\nthe mark\n\n42.\n\n[^a]: Never exceed 5 bar.\n")
    assert [line.partition("”")[0] for line in document.left_out] == ["“42.", "“[^a]: Never exceed 5 bar."]
