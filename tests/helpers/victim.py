"""The window that tests.benchmarks.kills kills. It stands apart so that each child can have it preloaded."""

import os
import random
import sys

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from marshal_app.ui.shell.window import Window
from tests.helpers.killing import work


def _print_complaint(kind, context, message):
    if "This plugin does not support" not in message:
        print(message, file=sys.stderr)


def windowed(folder, state, seed, reports):
    os.environ.update(MARSHAL_STATE=state, XDG_CONFIG_HOME=state, QT_QPA_PLATFORM="offscreen")
    qInstallMessageHandler(_print_complaint)
    app = QApplication(["Marshal"])
    (window := Window()).show()
    window.files.open([folder])
    work(window.files.session.workspace, window.files.save, random.Random(seed), reports, app.processEvents)
