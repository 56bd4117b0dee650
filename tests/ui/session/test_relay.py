import time
from functools import partial

from marshal_app.ui.session.relay import Relay
from marshal_app.ui.widgets.dialogs import run_with_progress
from tests.helpers.user import wait_until


def test_replies_wait_in_order_for_slow_work_to_end(window):
    events, relay = [], Relay(window)

    def save():
        for reply in ("first", "second"):
            relay.post(partial(events.append, reply))
        time.sleep(0.5)
        events.append("saved")

    run_with_progress(window, "Saving", save)
    wait_until(lambda: len(events) == 3)
    assert events == ["saved", "first", "second"]
