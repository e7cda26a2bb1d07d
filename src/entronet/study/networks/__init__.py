"""Estimator by criterion by number of samples, on simulated networks."""
