"""The window that tests.benchmarks.kills kills. It stands apart so that each child can have it preloaded."""

import os
import random

from PySide6.QtWidgets import QApplication

from marshal_app.ui.shell.window import Window
from tests.killing import work


def windowed(folder, state, seed, reports):
    os.environ.update(MARSHAL_STATE=state, XDG_CONFIG_HOME=state, QT_QPA_PLATFORM="offscreen")
    app = QApplication(["Marshal"])
    (window := Window()).show()
    window.files.open([folder])
    work(window.files.session.workspace, window.files.save, random.Random(seed), reports, app.processEvents)
