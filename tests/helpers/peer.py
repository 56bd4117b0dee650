"""unified-planning's validator, to compare verdicts with, and random changes to plans."""

import warnings

from msgspec import structs
from unified_planning.engines.plan_validator import SequentialPlanValidator
from unified_planning.io import PDDLReader
from unified_planning.plans import ActionInstance, SequentialPlan

from marshal_core.model.procedures import arguments_of, sole_link, with_arguments


class Peer:
    def __init__(self, domain, problem):
        with warnings.catch_warnings(action="ignore"):
            self.problem = PDDLReader().parse_problem_string(domain, problem)
        self.validator = SequentialPlanValidator()
        self.validator.skip_checks = True

    def verdict(self, procedure):
        """Whether the plan is valid, and the index of the first step that cannot be done."""
        problem = self.problem
        actions = [
            ActionInstance(
                problem.action(sole_link(s).target.lower()),
                [problem.object(a.lower()) for a in arguments_of(s)],
            )
            for s in procedure.steps
        ]
        with warnings.catch_warnings(action="ignore"):
            result = self.validator.validate(problem, SequentialPlan(actions))
        return bool(result), next((i for i, a in enumerate(actions) if a is result.inapplicable_action), None)


def verdict(assessment):
    first = assessment.faults[0].place if assessment.faults else None
    return assessment.valid, first and first[0]


def mutated(world, procedure, rng):
    """With a step dropped, repeated or moved, or an argument replaced by another of the right category."""
    steps = list(procedure.steps)
    if not steps:
        return procedure
    step = steps.pop(index := rng.randrange(len(steps)))
    match rng.randrange(4):
        case 0:
            steps.insert(index, step)
            steps.insert(rng.randrange(len(steps) + 1), step)
        case 1:
            steps.insert(min(max(index + rng.randint(-3, 3), 0), len(steps)), step)
        case 2 if arguments_of(step):
            args, at = list(arguments_of(step)), rng.randrange(len(arguments_of(step)))
            categories = world.ontology.actions[sole_link(step).target].parameters[at].categories
            args[at] = rng.choice(list(world.instances(categories)))
            steps.insert(index, with_arguments(step, tuple(args)))
    return structs.replace(procedure, steps=tuple(steps))
