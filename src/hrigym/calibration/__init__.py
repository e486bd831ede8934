"""Fits simulated people to records of real ones."""
