"""Simulations that put the estimators, and the claims made for them, to the test. All in bits."""

EXPERIMENTS = ("errors", "fits", "priors", "timings", "spike_trains", "long_tail")
"""The fields of `experiments.Study`, for the Snakefile, which must not wait for Numba."""
