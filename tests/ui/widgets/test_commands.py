import pytest

from marshal_app.ui.widgets.commands import native_keys


@pytest.mark.parametrize(
    ("shortcut", "on_a_mac"),
    [("Alt+3", "Meta+Alt+3"), ("Ctrl+M", "Meta+M"), ("Ctrl+K; Alt+/", "Ctrl+K; Meta+Alt+/"), ("", "")],
)
def test_a_mac_keeps_its_own_keys_and_those_that_type_characters(shortcut, on_a_mac):
    assert (native_keys(shortcut, "darwin"), native_keys(shortcut, "win32")) == (on_a_mac, shortcut)
