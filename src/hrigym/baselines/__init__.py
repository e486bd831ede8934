"""Agents to compare against, one family to a module."""
