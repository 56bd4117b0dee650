from marshal_core.assistant.adoption import AdoptionPolicy
from marshal_core.model.advice import Method
from marshal_core.model.training import ModelState, ModelStatus, Subject


def test_only_a_change_of_the_ontologys_verdict_moves_the_default_method():
    policy = AdoptionPolicy()

    def after(state, method, subject=Subject.ONTOLOGY):
        return policy.status_arrived(ModelStatus(subject, state), method).method

    assert after(ModelState.HELPS, Method.EVIDENCE, Subject.PROCEDURES) is Method.EVIDENCE
    assert after(ModelState.HELPS, Method.EVIDENCE) is Method.COMBINED
    assert after(ModelState.HELPS, Method.EVIDENCE) is Method.EVIDENCE
    assert after(ModelState.STALE, Method.COMBINED) is Method.EVIDENCE
    assert after(ModelState.HELPS, Method.GNN) is Method.GNN


def test_a_damaged_model_is_trained_again_only_once():
    policy, damaged = AdoptionPolicy(), ModelStatus(Subject.PROCEDURES, ModelState.DAMAGED)
    trained = [policy.status_arrived(damaged, Method.EVIDENCE).train for _ in range(2)]
    assert trained == [Subject.PROCEDURES, None]


def test_a_chosen_network_is_trained_and_given_up_only_if_there_is_no_earlier_one():
    policy = AdoptionPolicy()
    assert policy.method_chosen(Method.GNN).train is Subject.ONTOLOGY
    assert policy.training_unfinished(Subject.ONTOLOGY, Method.GNN).method is Method.EVIDENCE
    policy.status_arrived(ModelStatus(Subject.ONTOLOGY, ModelState.STALE), Method.GNN)
    assert policy.method_chosen(Method.GNN).train is None
    assert policy.training_unfinished(Subject.ONTOLOGY, Method.GNN).method is Method.GNN
