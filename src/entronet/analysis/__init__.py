"""What the networks and the samples say."""
