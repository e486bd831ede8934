"""Two agents for JokeTelling: a function, and a learner for one person."""

import numpy as np

import hrigym

RECENTLY_USED_STYLES = slice(8, 13)


def least_recent_style(observation):
    """A plain function is an agent."""
    return np.argmin(observation[RECENTLY_USED_STYLES])


class StickWithLaughs(hrigym.PersonAgent):
    """Keeps a style while it earns a reward, and otherwise tries another."""

    def begin(self, task, seed):
        self.rng = np.random.default_rng(seed)
        self.style = self.rng.integers(5)

    def act(self, observation, mask):
        return self.style

    def learn(self, transition):
        if transition.reward <= 0:
            self.style = self.rng.integers(5)


if __name__ == "__main__":
    for agent in (least_recent_style, StickWithLaughs):
        print(hrigym.evaluate(agent, "JokeTelling"))
