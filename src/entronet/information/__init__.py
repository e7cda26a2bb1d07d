"""The estimators on their own: from counts or observations, to entropy and information."""
