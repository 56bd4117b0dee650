"""One sitting at `marshal-desktop PROCEDURE`, with no console: analyse, edit, save, export and quit."""

import sys
import traceback
from pathlib import Path

from marshal_app import __main__ as program


def sit(window):
    from marshal_app.printing import write_pdf
    from marshal_app.ui.session.selection import Caret
    from marshal_app.ui.shell.settings import WindowSettings
    from tests.helpers.user import wait_until

    wait_until(lambda: window.files.session and window.files.session.settled, 200)
    session = window.files.session
    assert isinstance(session.subject, Caret)
    name, folder = session.subject.procedure, session.workspace.folder
    finding = next(finding for finding in session.queue.findings.values() if finding.resolutions)
    session.do("Accept", finding.resolutions[0].changes)
    assert window.files.save()
    assert WindowSettings.load().recent == [[str(folder)]]
    write_pdf(session.workspace, name, folder / f"{name}.pdf")


def sit_at_window(paths):
    from PySide6.QtCore import QTimer

    from marshal_app.ui.app import Window, run

    def show(window):
        super(Window, window).show()
        QTimer.singleShot(0, lambda: attempt(window))

    def attempt(window):
        try:
            sit(window)
            outcome = "Done."
        except BaseException:
            outcome = traceback.format_exc()
        Path("outcome.txt").write_text(outcome, encoding="utf-8")
        window.leave()
        window.close()

    Window.show = show
    return run(paths)


if __name__ == "__main__":
    sys.stdout = sys.stderr = None
    program._open_window = sit_at_window
    sys.exit(program.desktop())
