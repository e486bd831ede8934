"""Runs any task on any people, behind Gymnasium, Stable-Baselines3 and PettingZoo."""
