"""What the estimates look like where there is no link."""
