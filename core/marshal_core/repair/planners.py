"""The planners, run on a ground task through unified-planning's model and compilers. It is slow to import.

The engines' own `solve` is not used. Fast Downward's leaves `output.sas` in the working directory and its
process in a session that cannot be killed with ours, and Aries's opens a network port. Here each reads files
in a scratch directory, as an ordinary child process, and no socket is opened.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Callable, Container, Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from unified_planning.engines import CompilationKind
from unified_planning.engines.compilers import ConditionalEffectsRemover
from unified_planning.environment import get_environment
from unified_planning.exceptions import UPException
from unified_planning.grpc.proto_writer import ProtobufWriter
from unified_planning.io import PDDLWriter
from unified_planning.model import Fluent, FNode, InstantaneousAction, Problem
from up_aries.solver import Aries, _find_executable

from marshal_core.model.facts import Literal
from marshal_core.model.formulas import Atom, Compound, Term
from marshal_core.repair.achievers import GroundAction
from marshal_core.repair.engines import Engine, PlannerError
from marshal_core.repair.ground_formulas import Unsupported
from marshal_core.repair.reduction import GroundTask

# Compiling an action's conditional effects away doubles it for each one.
MOST_CONDITIONAL_EFFECTS = 6
_STEP = re.compile(r"^\s*(?:[\d.]+:)?\s*\(action(\d+)\w*\s*\)", re.MULTILINE)
_SEARCH = "let(h,ff(),lazy_wastar([h],preferred=[h],w=2,max_time={}))"
# Fast Downward's exit codes for a task with no plan, and for running out of memory or time.
_NO_PLAN_CODES = range(10, 30)
_MOST_QUOTED = 300  # characters of a planner's error output


def solve(task: GroundTask, engine: Engine, seconds: float) -> list[GroundAction] | None:
    """A plan, if one is found in time. Numbers go to Aries, since Fast Downward has none."""
    numeric = any(not isinstance(value, bool) for value in task.initial.values())
    run = _fast_downward if engine is Engine.FAST_DOWNWARD and not numeric else _aries
    with TemporaryDirectory(prefix="marshal-plan-") as scratch:
        try:
            plan = run(_problem(task), Path(scratch), seconds)
        except (UPException, Unsupported, subprocess.TimeoutExpired):
            return None
        except OSError as error:  # Aries has no program for Arm on Linux or Windows.
            raise PlannerError(f"The planner cannot be started on this machine: {error}") from error
    return (
        None if plan is None else [task.operators[int(index)].ground_action for index in _STEP.findall(plan)]
    )


def _aries(problem: Problem, scratch: Path, seconds: float) -> str | None:
    if problem.kind.has_conditional_effects():
        if any(len(action.conditional_effects) > MOST_CONDITIONAL_EFFECTS for action in problem.actions):
            raise Unsupported
        problem = (
            ConditionalEffectsRemover().compile(problem, CompilationKind.CONDITIONAL_EFFECTS_REMOVING).problem
        )
    if not Aries.supports(problem.kind):
        raise Unsupported
    (scratch / "problem.bin").write_bytes(ProtobufWriter().convert(problem).SerializeToString())
    output = _run([_find_executable(), "solve", "problem.bin"], scratch, seconds)
    _, found, plan = output.rpartition("SOLUTION FOUND")
    return plan if found else None


def _fast_downward(problem: Problem, scratch: Path, seconds: float) -> str | None:
    """Its search keeps the time itself: killing the driver would leave the search running."""
    writer = PDDLWriter(problem)
    writer.write_domain(str(scratch / "domain.pddl"))
    writer.write_problem(str(scratch / "problem.pddl"))
    driver = files("up_fast_downward") / "downward" / "fast-downward.py"
    options = ["--plan-file", "plan", "domain.pddl", "problem.pddl", "--search", _SEARCH.format(seconds)]
    _run([sys.executable, str(driver), *options], scratch, None, _NO_PLAN_CODES)
    return (scratch / "plan").read_text("utf-8") if (scratch / "plan").exists() else None


def _run(command: Sequence[str], scratch: Path, seconds: float | None, no_plan: Container[int] = ()) -> str:
    """The planner's output. Raises PlannerError if its exit code is neither 0 nor among `no_plan`."""
    # Left on, this pruning in Aries 0.5 loses plans that go somewhere and come back.
    environment = os.environ | {"ARIES_DETRIMENTAL_SUPPORTS": "false"}
    windowless = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    done = subprocess.run(
        command,
        cwd=scratch,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=seconds,
        creationflags=windowless,
    )
    if done.returncode and done.returncode not in no_plan:
        said = (done.stderr or done.stdout).decode(errors="replace").strip()[-_MOST_QUOTED:]
        raise PlannerError(f"The planner failed, with exit code {done.returncode}. {said}".strip())
    return done.stdout.decode(errors="replace")


def _problem(task: GroundTask) -> Problem:
    """The task under names of its own, so that no user's name reaches a planner's parser."""
    problem, types = Problem("repair"), get_environment().type_manager
    fluents = {}
    for index, (atom, value) in enumerate(task.initial.items()):
        fluent = Fluent(f"fact{index}", types.BoolType() if isinstance(value, bool) else types.IntType())
        problem.add_fluent(fluent)
        problem.set_initial_value(fluent, value if isinstance(value, bool) else _whole(value))
        fluents[atom] = fluent()
    for index, operator in enumerate(task.operators):
        action = InstantaneousAction(f"action{index}")
        action.add_precondition(_expression(operator.precondition, fluents))
        adders = {"increase": action.add_increase_effect, "decrease": action.add_decrease_effect}
        for name, atom, amount, condition in operator.effects:
            new = name == "add" if amount is None else _expression(amount, fluents)
            if name in ("scale-up", "scale-down"):
                new = fluents[atom] * new if name == "scale-up" else fluents[atom] / new
            adders.get(name, action.add_effect)(fluents[atom], new, _expression(condition, fluents))
        problem.add_action(action)
    problem.add_goal(_expression(task.goal, fluents))
    return problem


def _expression(term: Term, fluents: dict[Atom, FNode]) -> FNode:
    make = get_environment().expression_manager
    operators: dict[str, Callable[..., FNode]] = {
        "and": make.And,
        "or": make.Or,
        "not": make.Not,
        "=": make.Equals,
        "<": make.LT,
        ">": make.GT,
        "<=": make.LE,
        ">=": make.GE,
        "+": make.Plus,
        "-": make.Minus,
        "*": make.Times,
        "/": make.Div,
    }
    match term:
        case Atom():
            return fluents[term]
        case Literal(text):
            return make.Int(_whole(float(text)))
        case Compound("-", (only,)):
            return make.Minus(0, _expression(only, fluents))
        case Compound(name, parts) if name in operators:
            return operators[name](*(_expression(part, fluents) for part in parts))
    raise Unsupported


def _whole(number: float) -> int:
    if not number.is_integer():
        raise Unsupported
    return int(number)
