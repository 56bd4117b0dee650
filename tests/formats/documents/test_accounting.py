"""Each word that the author sees is kept, or is listed as left out."""

import random

import pytest

from marshal_core.formats.documents.assembly import recast
from marshal_core.formats.documents.original import Role
from marshal_core.model.procedures import outline
from tests.helpers.traced_documents import WORD, Generated, kept_text, listed_text


def words(text):
    return set(WORD.findall(text))


@pytest.mark.parametrize("seed", range(60))
def test_every_word_of_a_word_document_is_accounted_for(read, seed):
    generated = Generated(seed)
    document = read(generated.data)
    kept, listed = words(kept_text(document)), words(listed_text(document))
    assert kept <= generated.read
    assert generated.read - kept == words(" ".join(line for line in document.left_out if "headers" in line))
    assert generated.struck <= listed


LINES = (
    *(
        "{}",
        "",
        "",
        "# {}",
        "## Tools {}",
        "1. Open the {}.",
        "2) {}:",
        "   a. {}",
        "- {}",
        "  * [ ] {}",
        "1.1 {}",
    ),
    *(
        "> {}",
        "WARNING",
        "Note: {}",
        "**{}**",
        "    {}",
        "```\n{}\n```",
        "| {} | {} |\n|-|-|\n| {} | {} | {} |",
    ),
    *(
        "| Step | Action |\n|-|-|\n| 1 | Open the {} |",
        "<{}>",
        "<p>{}</p>",
        "~~{}~~",
        ":::tip {}\n{}\n:::",
        "{}\t{}",
    ),
    *("Title: {}", "Purpose", "Figure 1. {}", "![](a.png) {}", "[{}](#a)", "<!-- {} -->", "!!! note\n    {}"),
)


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("suffix", [".md", ".txt"])
def test_every_word_of_typed_text_is_accounted_for(read, seed, suffix):
    chooser = random.Random(seed)
    lines = LINES if suffix == ".md" else LINES[:3] + LINES[5:14]
    template = "\n".join(["1. Start.", "", *chooser.choices(lines, k=14)])
    text = template.format(*(f"q{n}z" for n in range(99)))
    document = read(text, suffix)
    assert words(kept_text(document)) | words(listed_text(document)) == words(text)


@pytest.mark.parametrize("seed", range(10))
def test_no_word_is_lost_whatever_roles_a_person_gives(read, seed):
    document, chooser = read(Generated(seed).data), random.Random(seed)
    before = words(kept_text(document) + listed_text(document))
    for _ in range(8):
        document = recast(document, [chooser.randrange(len(document.original))], chooser.choice(list(Role)))
    assert words(kept_text(document) + listed_text(document)) == before
    places = [each.place for each in document.original if each.place is not None]
    assert places == [place for place, _ in outline(document.procedure.steps)]
