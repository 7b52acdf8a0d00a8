"""A Gymnasium environment that steps a dhtsim scenario through `dhtsim env`."""

import json
import os
import subprocess
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

Action = NDArray[np.integer[Any]]
Observation = NDArray[np.float64]
Value = bool | int | float | str

_MAX_OBSERVATION = float(np.finfo(np.float32).max)
_MAX_SEED = 2**53  # exact in every JSON implementation


class RequestError(RuntimeError):
    """dhtsim refused a request. The episode is unchanged."""


class DhtsimEnv(gymnasium.Env[Observation, Action]):
    """The environment that the `agents.external` block of a scenario defines.

    Element i of an action is an index into the i-th list of `action_values`. Element i of an
    observation is the metric `metric_names[i]` over the last step, or 0 if it has no value;
    `info["observation"]` has None for such a metric.

    Args:
        scenario: Path of the scenario file.
        overrides: `KEY=VALUE` assignments, as for `--set`.
        output_directory: A new or empty directory that receives each finished episode.
        program: The dhtsim executable, or that of an extension.
    """

    def __init__(
        self,
        scenario: str | os.PathLike[str],
        *,
        overrides: Sequence[str] = (),
        output_directory: str | os.PathLike[str] | None = None,
        program: str | os.PathLike[str] = "dhtsim",
    ) -> None:
        flags = [f"--set={assignment}" for assignment in overrides]
        if output_directory is not None:
            flags.append(f"--out={os.fspath(output_directory)}")
        self._process = subprocess.Popen(
            [program, "env", *flags, "--", scenario],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        description = self._send_request({"describe": {}})
        self.action_values: dict[str, list[Value]] = {
            action["key"]: action["values"] for action in description["actions"]
        }
        self.metric_names: list[str] = description["observe"]
        self.action_space = gymnasium.spaces.MultiDiscrete(
            [len(values) for values in self.action_values.values()]
        )
        self.observation_space = gymnasium.spaces.Box(
            -_MAX_OBSERVATION, _MAX_OBSERVATION, (len(self.metric_names),), np.float64
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode with `seed`, or else with a seed drawn from `np_random`."""
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(_MAX_SEED))
        response = self._send_request({"reset": {"seed": seed}})
        return self._convert_observation(response), response | {"seed": seed}

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Applies `action` and simulates one step. The info is the response of dhtsim.

        If the combination of values is invalid, such as a threshold above the shares, the
        step keeps the previous values, issues a warning, and sets `info["error"]`.
        """
        if not self.action_space.contains(np.asarray(action)):
            raise ValueError(f"action {action!r} is not in {self.action_space}")
        assignments = {
            key: values[index]
            for (key, values), index in zip(self.action_values.items(), action, strict=True)
        }
        try:
            response = self._send_request({"step": assignments})
        except RequestError as error:
            response = self._send_request({"step": {}}) | {"error": str(error)}
            warnings.warn(f"the action was not applied: {error}", stacklevel=2)
        observation = self._convert_observation(response)
        return observation, float(response["reward"]), response["terminated"], False, response

    def encode_action(self, assignments: Mapping[str, Value]) -> Action:
        """Returns the action that gives each key of `action_values` its assigned value."""
        indices = [values.index(assignments[key]) for key, values in self.action_values.items()]
        return np.array(indices, dtype=np.int64)

    def close(self) -> None:
        """Ends the dhtsim process. An unfinished episode is not saved."""
        if self._process.returncode is None:
            self._process.communicate()

    def _send_request(self, request: Mapping[str, object]) -> dict[str, Any]:
        process = self._process
        if process.returncode is not None or process.stdin is None or process.stdout is None:
            raise RuntimeError("the environment is closed")
        try:
            print(json.dumps(request), file=process.stdin, flush=True)
            line = process.stdout.readline()
        except BrokenPipeError:
            line = ""
        if not line:
            _, message = process.communicate()
            raise RuntimeError(f"dhtsim exited with status {process.returncode}: {message}")
        response: dict[str, Any] = json.loads(line)
        if "error" in response:
            raise RequestError(response["error"])
        return response

    def _convert_observation(self, response: Mapping[str, Any]) -> Observation:
        values = [response["observation"][name] or 0 for name in self.metric_names]
        return np.array(values, dtype=np.float64)
