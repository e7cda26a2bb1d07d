"""The experiments of the two papers on entropy estimators. All in bits."""
