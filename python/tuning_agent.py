"""Learns the (N, T) of Vanish from rewards alone, and compares it with the default.

An action affects only the reward of its own step, so the task is a multi-armed bandit. The
learner is sequential halving (Karnin, Koren and Somekh, 2013).
"""

import argparse
import itertools
import math
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dhtsim_env import Action, DhtsimEnv

SCENARIO = Path(__file__).with_name("tuning.yaml")
SHARES_KEY = "workload.vanish.shares"
THRESHOLD_KEY = "workload.vanish.threshold"


class ShareParams(NamedTuple):
    """The paper's (N, T)."""

    shares: int
    threshold: int

    def __str__(self) -> str:
        return f"{self.threshold} of {self.shares}"


DEFAULT_PARAMS = ShareParams(shares=10, threshold=7)


def encode_params(env: DhtsimEnv, params: ShareParams) -> Action:
    return env.encode_action({SHARES_KEY: params.shares, THRESHOLD_KEY: params.threshold})


def list_candidates(env: DhtsimEnv) -> list[ShareParams]:
    pairs = itertools.product(env.action_values[SHARES_KEY], env.action_values[THRESHOLD_KEY])
    return [ShareParams(int(n), int(t)) for n, t in pairs if int(t) <= int(n)]


def start_episode(env: DhtsimEnv, seed: int) -> None:
    """Resets env and skips the first step, which seals no batch of `seal_every`."""
    env.reset(seed=seed)
    env.step(encode_params(env, DEFAULT_PARAMS))


def learn_params(env: DhtsimEnv, seeds: Iterator[int], batches_per_round: int) -> ShareParams:
    """Divides each round's batches among the candidates, and then drops the worse half."""
    candidates = list_candidates(env)
    rewards: dict[ShareParams, list[float]] = {params: [] for params in candidates}
    terminated = True
    while len(candidates) > 1:
        for params in candidates * math.ceil(batches_per_round / len(candidates)):
            if terminated:
                start_episode(env, next(seeds))
            _, reward, terminated, _, _ = env.step(encode_params(env, params))
            rewards[params].append(reward)
        candidates.sort(key=lambda params: statistics.fmean(rewards[params]), reverse=True)
        del candidates[math.ceil(len(candidates) / 2) :]
    return candidates[0]


def measure_mean_reward(env: DhtsimEnv, params: ShareParams, seed: int) -> float:
    """Returns the mean reward of one episode with fixed params."""
    start_episode(env, seed)
    rewards = []
    terminated = False
    while not terminated:
        _, reward, terminated, _, _ = env.step(encode_params(env, params))
        rewards.append(reward)
    return statistics.fmean(rewards)


class Comparison(NamedTuple):
    """Mean rewards on the test seeds."""

    learned_params: ShareParams
    learned_reward: float
    default_reward: float
    gain_standard_error: float  # of learned_reward - default_reward, paired by seed


def train_and_compare(
    env: DhtsimEnv, test_seeds: Sequence[int], batches_per_round: int = 70
) -> Comparison:
    """Trains on the seeds above test_seeds, and evaluates on test_seeds."""
    params = learn_params(env, itertools.count(max(test_seeds) + 1), batches_per_round)
    learned = [measure_mean_reward(env, params, seed) for seed in test_seeds]
    default = [measure_mean_reward(env, DEFAULT_PARAMS, seed) for seed in test_seeds]
    gains = [a - b for a, b in zip(learned, default, strict=True)]
    standard_error = statistics.stdev(gains) / math.sqrt(len(gains))
    return Comparison(params, statistics.fmean(learned), statistics.fmean(default), standard_error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="dhtsim", help="the dhtsim executable")
    parser.add_argument("--seed", type=int, default=1, help="the first of the 20 test seeds")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    test_seeds = range(arguments.seed, arguments.seed + 20)
    with DhtsimEnv(SCENARIO, overrides=arguments.set, program=arguments.program) as env:
        result = train_and_compare(env, test_seeds)
    print(f"Mean similarity on the seeds {test_seeds[0]} to {test_seeds[-1]}, unseen in training:")
    print(f"learned, {result.learned_params}: {result.learned_reward:.3f}")
    print(f"default, {DEFAULT_PARAMS}: {result.default_reward:.3f}")
    gain = result.learned_reward - result.default_reward
    print(f"gain: {gain:.3f}, standard error {result.gain_standard_error:.3f}")


if __name__ == "__main__":
    main()
