import pytest

from marshal_core.text.sentence_forms import Form, form_of, sentence_forms

FORMS = {
    Form.ORDER: [
        "Filter the oil",
        "Vortex briefly",
        "Gently re-seat both connectors.",
        "Don't touch the lens.",
        "Check it is shut.",
        "If it leaks, close valve 2.",
        "In the hood add 5 mL of buffer",
        "EV1: Stow tether",
        "The lid must be shut.",
        "You need to restart it.",
        "Degas the buffer",
        "In the hood wipe down the bench",
        "Next, you'll want to close the tap.",
    ],
    Form.STATEMENT: [
        "The filter is old.",
        "Drain valves are fitted to both lines.",
        "This kit removes salts.",
        "A band should appear.",
        "Note that it is slow.",
        "We spun it twice.",
        "That's it!",
    ],
    Form.NAME: [
        "Oil filter",
        "Ana Lima",
        "10 mM Tris",
        "Contact: Bo",
        "Cleaning of the pump",
        "Sterile water",
        "On-call team: storage",
        "Promotion usually takes seconds",
        "",
    ],
}


@pytest.mark.parametrize(("text", "form"), [(text, form) for form, texts in FORMS.items() for text in texts])
def test_a_sentence_has_its_form(text, form):
    assert form_of(text) is form


def test_a_short_form_ends_no_sentence():
    assert sentence_forms("It is E. Coli, as in Fig. A. Keep it cold.") == [Form.STATEMENT]
    assert sentence_forms("It is fragile. Keep it cold.") == [Form.STATEMENT, Form.ORDER]
