from tests.helpers.user import click, command, settle


def test_only_the_latest_bar_is_in_sight_and_closing_it_uncovers_the_one_before(window, session):
    def in_sight():
        settle()
        return [bar for bar in (window.encoder_offer, window.tour, window.banner) if bar.isVisible()]

    window.encoder_offer.show()
    session.warned.emit("The disk is full.")
    assert in_sight() == [window.banner]
    command("Take the tour")
    assert in_sight() == [window.tour]
    session.warned.emit("The disk is still full.")
    assert in_sight() == [window.banner]
    click("Close this notice")
    assert in_sight() == [window.tour]
    click("End the tour")
    assert in_sight() == [window.encoder_offer]
