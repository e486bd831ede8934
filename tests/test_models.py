"""Saved Stable-Baselines3 models as agents, and the README's training example."""

import re

import pytest
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DQN
from stable_baselines3.common.vec_env import VecNormalize
from support import TESTS

import hrigym


def test_the_readmes_ppo_clearly_beats_random(tmp_path, monkeypatch):
    readme = (TESTS.parent / "README.md").read_text(encoding="utf-8")
    (example,) = (
        block for block in re.findall(r"```python\n(.*?)```", readme, re.S) if "PPO" in block
    )
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(example, names)
    (row,) = hrigym.evaluate("ppo.zip").scores
    assert row.standard
    assert row.low > 0.15
    assert row.score == hrigym.evaluate(names["model"]).score


@pytest.mark.parametrize("algorithm", [A2C, DQN, MaskablePPO, RecurrentPPO])
def test_a_saved_model_scores_as_it_did_in_memory(algorithm, tmp_path):
    policy = "MlpLstmPolicy" if algorithm is RecurrentPPO else "MlpPolicy"
    settings = {"buffer_size": 100} if algorithm is DQN else {"n_steps": 64}
    model = algorithm(policy, hrigym.make_sb3_vec("JokeTelling", 2), seed=0, **settings).learn(8)
    model.save(tmp_path / "model")
    saved, live = (hrigym.evaluate(m, people=16) for m in (tmp_path / "model.zip", model))
    assert [row.task for row in saved.scores] == ["JokeTelling"]
    assert saved.score == live.score


def test_a_model_that_needs_its_normaliser_is_refused_without_it(tmp_path):
    venv = VecNormalize(hrigym.make_sb3_vec("JokeTelling", 8))
    model = A2C("MlpPolicy", venv, seed=0).learn(80)
    model.save(tmp_path / "model")
    with pytest.raises(hrigym.InputError, match="normalised"):
        hrigym.evaluate(tmp_path / "model.zip", people=16)
    loaded = A2C.load(tmp_path / "model.zip", env=venv)
    assert hrigym.evaluate(loaded, people=16) == hrigym.evaluate(model, people=16)
