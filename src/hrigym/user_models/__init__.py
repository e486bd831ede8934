"""The stages between how a step felt and what the robot perceives, and populations of people."""
