import json
import shutil
from typing import NamedTuple

import pytest

from marshal_app.cli.main import execute
from marshal_resources import example_folder

DOMAIN = """(define (domain plant) ; pumps and valves
  (:types Pump valve bus)
  (:predicates (powered_by ?p - Pump ?b - bus) (feeds ?p - Pump ?v - valve))
  (:functions (flow ?p - Pump)))
"""
PROBLEM = """(define (problem site) (:domain plant)
  (:objects Pump_1 - Pump v1 - valve bus_a - bus)
  (:init (powered_by Pump_1 bus_a) (feeds pump_1 v1) (= (flow Pump_1) 40))
  (:goal (and)))
"""


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def marshal(capsys):
    def marshal(*words, window=None, printing=None):
        try:
            status = execute(list(map(str, words)), window, lambda: printing)
        except SystemExit as stop:
            status = stop.code
        return Done(status, *capsys.readouterr())

    return marshal


@pytest.fixture
def plant(tmp_path):
    (folder := tmp_path / "plant").mkdir()
    (folder / "domain.pddl").write_text(DOMAIN, "utf-8")
    (folder / "problem.pddl").write_text(PROBLEM, "utf-8")
    return folder


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(example_folder(), tmp_path / "example")
