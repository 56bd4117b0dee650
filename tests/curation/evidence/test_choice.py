import numpy as np

from marshal_core.curation.evidence.arrays import floats, ints
from marshal_core.curation.evidence.choice import Examples, FitSettings, learn, softmax


def test_the_choice_model_recovers_known_probabilities():
    rng = np.random.default_rng(0)
    features, ones = floats(rng.normal(size=(4000, 5, 3))), np.ones((4000, 5), np.float32)
    truth = softmax(floats(2 * features[..., 0] - np.abs(features[..., 1])), ones)
    chosen = np.eye(5)[(np.log(truth) + rng.gumbel(size=truth.shape)).argmax(axis=1)]
    training = FitSettings(epochs=8, most_steps=1000, rate=0.03, linear_prior=1, hidden_prior=1)
    choice = learn(
        Examples(features, ones, floats(chosen)), ints(range(4000)), floats([0, 0, 0]), training, 0
    )
    assert np.abs(softmax(choice.scores(features), ones) - truth).mean() < 0.02
