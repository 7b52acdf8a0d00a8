"""Tests of the environment and the example agent. `make test-python` runs them."""

import subprocess
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import tuning_agent
from dhtsim_env import DhtsimEnv, RequestError

LOOKUP_SCENARIO = """
duration: 30m
network: {nodes: 40}
churn: {mean_session: 1h}
workload: {lookups: {count: 30}}
agents:
  external:
    actions: {dht.alpha: [1, 3, 8], network.loss: [0, 10%], dht.request_timeout: [2s, 1m]}
    observe: [lookups_total, lookup_seconds_p50]
    reward: {lookup_seconds_p50: -1}
"""


@pytest.fixture
def scenario(tmp_path: Path) -> Path:
    path = tmp_path / "lookups.yaml"
    path.write_text(LOOKUP_SCENARIO)
    return path


def test_env_passes_checker_without_warnings(scenario: Path) -> None:
    gymnasium.register("Dhtsim-v0", entry_point="dhtsim_env:DhtsimEnv")
    with gymnasium.make("Dhtsim-v0", scenario=scenario) as env:
        check_env(env.unwrapped)


def test_episode_is_observed_and_saved(scenario: Path, tmp_path: Path) -> None:
    with DhtsimEnv(scenario, output_directory=tmp_path / "out") as env:
        observation, info = env.reset(seed=3)
        assert observation.tolist() == [0, 0]
        assert info["observation"]["lookup_seconds_p50"] is None
        for expected_terminated in (False, False, True):
            observation, reward, terminated, truncated, info = env.step(np.array([2, 1, 0]))
            assert observation[0] == 10
            assert reward == -observation[1] < 0
            assert (terminated, truncated) == (expected_terminated, False)
        with pytest.raises(RequestError, match="has terminated"):
            env.step(np.array([0, 0, 0]))
        with pytest.raises(ValueError, match="is not in"):
            env.step(np.array([-1, 0, 0]))
    stored = (tmp_path / "out/episode-1/scenario.yaml").read_text()
    assert "dht.alpha: 8\n      dht.request_timeout: 2s\n      network.loss: 10%" in stored
    subprocess.run(["dhtsim", "replay", info["run_directory"]], check=True)


def test_invalid_combination_keeps_previous_values() -> None:
    with DhtsimEnv(tuning_agent.SCENARIO) as env:
        env.reset(seed=1)
        action = tuning_agent.encode_params(env, tuning_agent.ShareParams(shares=7, threshold=13))
        with pytest.warns(UserWarning, match="not applied"):
            *_, info = env.step(action)
    assert "expected an integer from 1 to 7" in info["error"]
    assert info["time_seconds"] == 12.5 * 3600


def test_invalid_scenario_raises_with_message(scenario: Path) -> None:
    with pytest.raises(RuntimeError, match=r"status 2: .*did you mean step\?"):
        DhtsimEnv(scenario, overrides=["agents.external.stpe=1m"])


def test_tuning_agent_beats_default_on_unseen_seeds() -> None:
    with DhtsimEnv(tuning_agent.SCENARIO) as env:
        result = tuning_agent.train_and_compare(env, test_seeds=range(1, 21))
    assert result.learned_reward - result.default_reward > 3 * result.gain_standard_error > 0
