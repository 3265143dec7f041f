import numpy as np
import pytest

from crokicam.games.crokinole.coach.value import trained
from training import coach


def test_the_gradient_is_the_slope_of_the_loss():
    rng = np.random.default_rng(0)
    shipped = trained()
    network = type(shipped)(*(tuple(each.astype(float) for each in part) for part in (shipped.weights, shipped.biases)))
    features, targets = coach.examples_of_a_round(shipped, rng)

    def loss():
        log_odds = network.layers(features)[-1]
        return np.mean(np.logaddexp(0, log_odds) - targets * log_odds)

    for parameter, slope in zip(network.weights, coach.gradients(network, features, targets), strict=False):
        steepest, before = np.unravel_index(np.abs(slope).argmax(), slope.shape), loss()
        parameter[steepest] += 1e-6
        assert (loss() - before) / 1e-6 == pytest.approx(slope[steepest], rel=0.01)


def test_the_shipped_network_judges_fresh_self_play_far_better_than_the_margin_alone():
    rng = np.random.default_rng(99)
    examples = [coach.examples_of_a_round(trained(), rng) for _ in range(25)]
    features, targets = map(np.concatenate, zip(*examples, strict=True))
    shipped, by_margin = (np.std(each.chances(features) - targets) for each in (trained(), coach.untrained(rng)))
    assert shipped < 0.09 and shipped < by_margin / 2
