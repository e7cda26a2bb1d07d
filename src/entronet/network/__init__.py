"""From the prepared matrix to the networks: bins, pairs, their nulls, and the criteria."""
