"""Other people's checkers. Any warning fails a test."""

import warnings

import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.utils import parallel_to_aec
from stable_baselines3.common.env_checker import check_env as sb3_check_env
from support import make

import hrigym
from hrigym.envs.registry import find_task

# `api_test` remarks on any game whose players have different roles, as a robot and a person do.
DIFFERENT_ROLES = (
    "Agents have different (observation|action) space sizes|Observations are different shapes"
)


def test_gymnasium(task):
    check_env(make(task).unwrapped)


def test_stable_baselines3(task):
    sb3_check_env(make(task))


def test_pettingzoo_parallel(task):
    parallel_api_test(pettingzoo.make("parallel", find_task(task).id), num_cycles=2000)
    parallel_seed_test(lambda: hrigym.parallel_env(task))


@pytest.mark.parametrize("converted", [False, True])
def test_pettingzoo_aec(task, converted):
    def aec():
        if converted:
            return parallel_to_aec(hrigym.parallel_env(task))
        return pettingzoo.make("aec", find_task(task).id)

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", DIFFERENT_ROLES)
        api_test(aec(), num_cycles=200)
    seed_test(aec)
