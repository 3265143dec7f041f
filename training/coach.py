"""Trains the coach's value network by self-play, with NumPy alone.

    OPENBLAS_NUM_THREADS=1 uv run python -m training.coach

Each generation plays rounds with the network so far, and the network is then fitted to the latest generations. A
position's target is the chance that the search gave its shot, corrected by how the network misjudged the position
that came of it, and so on to the end of the round. That has the mean of the round's result, and far less noise.
"""

import argparse
import math
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from crokicam.games.coach import Accuracy
from crokicam.games.crokinole.coach.search import QUICK, best_shot
from crokicam.games.crokinole.coach.situation import Conditions, SeatedPosition
from crokicam.games.crokinole.coach.trials import Trials
from crokicam.games.crokinole.coach.value import HEADING_DEGREES, WEIGHTS, ValueNetwork, features_of
from crokicam.physics import Constants
from rules.crokinole import CASUAL, TOURNAMENT

ROUNDS = (200, 400, 700, 1200, 2000, 2800, 3400)  # in each generation
KEPT_GENERATIONS = 4
HIDDEN = (64, 32)
# The share of a later position's correction that reaches back one shot. Less than 1 trades a little bias for noise.
TRACE = 0.85
EPOCHS, BATCH, LEARNING_RATE, DECAY = 20, 256, 3e-3, 0.05


@dataclass(frozen=True)
class Turn:
    situation: SeatedPosition
    conditions: Conditions
    chance: float  # that the shooter gave the shot


def empty_board(shots, lead=0):
    return SeatedPosition(np.zeros((0, 2)), np.zeros(0, int), np.zeros(0, bool), lead, shots)


def coach(trials):
    return best_shot(trials, QUICK)


def play_round(situation, conditions, network, rng, players=(coach, coach)):
    """Play to the end. Returns the turns, and the first shooter's result: 1, 0, or a half for a tie."""
    turns = []
    while situation.shots:
        trials = Trials(situation, conditions, network, rng)
        shot, chance = players[len(turns) % 2](trials)
        turns.append(Turn(situation, conditions, chance))
        outcome = trials.with_errors(shot[None], 1)
        situation, conditions = trials.next_situation(outcome), conditions.swapped()
    last_result = (1 + np.sign(outcome.margin[0])) / 2
    return turns, last_result if len(turns) % 2 else 1 - last_result


def any_conditions(rng):
    """Players from beginners to better than the best, often evenly matched, on any board and by any rules."""

    def player(unsteadiness):
        heading_degrees = float(np.clip(math.exp(unsteadiness), *HEADING_DEGREES))
        return Accuracy(heading_degrees, 0.08 * heading_degrees**0.6 * math.exp(rng.normal(0, 0.25)))

    unsteadiness = rng.uniform(*np.log(HEADING_DEGREES))
    shooter = player(unsteadiness)
    opponent = shooter if rng.random() < 0.4 else player(unsteadiness + rng.normal(0, 0.45))
    rules = (TOURNAMENT if rng.random() < 0.7 else CASUAL).changed(players=4 if rng.random() < 0.15 else 2)
    if rng.random() < 0.1:
        rules = rules.changed(combinations=not rules.combinations)
    constants = Constants(
        friction_mm_s2=rng.uniform(550, 1100),
        piece_restitution=rng.uniform(0.8, 0.93),
        fixture_restitution=rng.uniform(0.6, 0.85),
        sinks_within_mm=rng.uniform(7, 12),
        sinks_below_mm_s=rng.uniform(350, 580),
    )
    return Conditions(rules, constants, shooter, opponent)


def examples_of_a_round(network, rng):
    """Features (N, F) and targets (N,). Many rounds are short, as positions near the end are the hardest to value."""
    conditions = any_conditions(rng)
    shots = 2 * conditions.rules.shots_each if rng.random() < 0.4 else int(rng.integers(4, 13))
    lead = round(rng.normal(0, 0.9)) if rng.random() < 0.4 else 0
    turns, _ = play_round(empty_board(shots, lead), conditions, network, rng)
    features = np.vstack([features_of(turn.situation, turn.conditions) for turn in turns])
    guesses, targets = network.chances(features), np.array([turn.chance for turn in turns])
    for number in reversed(range(len(turns) - 1)):
        targets[number] -= TRACE * (targets[number + 1] - guesses[number + 1])
    return features, targets.astype(np.float32)


def untrained(rng):
    """A network that goes by the margin alone, since its last layer is zero."""
    sizes = (features_of(empty_board(1), any_conditions(rng)).shape[1], *HIDDEN, 1)
    weights = [rng.normal(0, math.sqrt(1 / size[0]), size).astype(np.float32) for size in pairwise(sizes)]
    weights[-1] *= 0
    return ValueNetwork(tuple(weights), tuple(np.zeros(size, np.float32) for size in sizes[1:]))


def gradients(network, features, targets):
    """Of the mean cross-entropy, for the weights and then the biases."""
    *layers, log_odds = network.layers(features)
    slopes = (((1 + np.tanh(log_odds / 2)) / 2 - targets) / len(targets))[:, None]
    of_weights, of_biases = [], []
    for layer, weights in zip(reversed(layers), reversed(network.weights), strict=True):
        of_weights.insert(0, layer.T @ slopes)
        of_biases.insert(0, slopes.sum(axis=0))
        slopes = slopes @ weights.T * (layer > 0)
    return [*of_weights, *of_biases]


def fit(network, features, targets, rng, epochs=EPOCHS):
    """Improve the network in place, by AdamW with a rate that falls to nothing."""
    parameters = [*network.weights, *network.biases]
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    steps = epochs * math.ceil(len(targets) / BATCH)
    for step in range(1, steps + 1):
        chosen = rng.integers(len(targets), size=BATCH)
        rate = LEARNING_RATE * min(step / 50, 1 - step / steps)
        # A target may overshoot 0 or 1, and the loss of one that does has no floor.
        slopes = gradients(network, features[chosen], targets[chosen].clip(0, 1))
        for parameter, slope, mean, square in zip(parameters, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            parameter -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * parameter)


def train(rounds, seed, out):
    rng = np.random.default_rng(seed)
    network, generations = untrained(rng), []
    for count in rounds:
        features, targets = map(
            np.concatenate, zip(*(examples_of_a_round(network, rng) for _ in range(count)), strict=True)
        )
        error = np.sqrt(np.mean((network.chances(features) - targets) ** 2))
        generations = [*generations, (features, targets)][-KEPT_GENERATIONS:]
        fit(network, *map(np.concatenate, zip(*generations, strict=True)), rng)
        network.save(out)
        print(f"{len(targets)} new positions, misjudged by {error:.3f} rms; {time.process_time():.0f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, nargs="+", default=ROUNDS, help="in each generation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    flags = parser.parse_args()
    train(flags.rounds, flags.seed, flags.out)
