"""The command line, run as a process of its own."""

import os
import subprocess
import sys


def program(*words, python=(), stdout=subprocess.PIPE, **environment):
    command = [sys.executable, *python, "-m", "marshal_app", *words]
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment, check=False
    )


def imported(*words):
    lines = program(*words, python=("-X", "importtime")).stderr.decode().splitlines()
    return {line.rpartition("|")[2].strip().split(".")[0] for line in lines}
