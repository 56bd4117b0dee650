import shutil

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from marshal_app.ui.shell.window import Window
from marshal_core.text.encoder import NETWORK, Encoder
from tests.helpers.user import click, command, wait_until


@pytest.fixture
def offer(hub, window, session):
    return window.encoder_offer


@pytest.fixture
def arrivals(offer, session):
    heard = []
    session.encoder_installed.connect(lambda: heard.append(Encoder.installed().folder))
    return heard


def asks_at_the_next_start():
    (window := Window()).show()
    asks = window.encoder_offer.isVisible()
    window.deleteLater()
    QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)
    return asks


def test_nothing_is_offered_where_the_encoder_is_there(window, session):
    assert not window.encoder_offer.isVisible()
    assert not window.encoder_offer.reminder.isVisible()


def test_it_asks_until_it_is_answered_and_never_takes_the_keyboard(offer, hub):
    assert (offer.isVisible(), offer.isAncestorOf(QApplication.focusWidget())) == (True, False)
    assert asks_at_the_next_start()
    offer.window().activateWindow()
    click("Not now")
    assert (offer.isVisible(), asks_at_the_next_start(), hub.requests) == (False, False, [])


def test_a_key_at_the_start_does_not_answer_it(hub, window):
    assert (window.encoder_offer.isVisible(), window.welcome.isAncestorOf(window.focusWidget())) == (
        True,
        True,
    )


def test_the_palette_and_the_status_bar_bring_it_back(offer):
    click("Not now")
    command("Install the encoder")
    assert offer.isVisible()
    click("Not now")
    click("Exact wording only")
    assert offer.isVisible()


def test_a_download_is_announced_once(offer, arrivals, no_encoder, window):
    click("Download, 23 MB")
    wait_until(lambda: arrivals, 60)
    assert (arrivals, offer.isVisible(), offer.reminder.isVisible()) == ([no_encoder], False, False)
    assert "encoder is installed" in window.status.notice.text()


def test_a_download_can_be_stopped(offer, hub, no_encoder):
    hub.open.clear()
    click("Download, 23 MB")
    wait_until(lambda: hub.requests, 60)
    assert offer.bar.isVisible()
    click("Stop the installation")
    assert (offer.bar.isVisible(), no_encoder.exists()) == (False, False)


def test_a_wrong_folder_is_explained_and_another_can_be_chosen(offer, arrivals, encoder, choose_file, plant):
    choose_file("getExistingDirectory", str(plant))
    click("Choose a folder…")
    wait_until(lambda: f"has no {NETWORK.name}" in offer.message.text(), 60)
    choose_file("getExistingDirectory", str(encoder.folder))
    click("Choose a folder…")
    wait_until(lambda: arrivals, 60)
    assert not offer.isVisible()


def test_an_installation_from_outside_is_noticed(offer, arrivals, encoder, no_encoder, window):
    shutil.copytree(encoder.folder, no_encoder)
    QApplication.sendEvent(window, QEvent(QEvent.Type.ActivationChange))
    assert (arrivals, offer.isVisible()) == ([no_encoder], False)
