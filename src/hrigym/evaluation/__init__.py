"""The agent contract, the rollout loop, and the scores that come of them."""
