"""A module for each format. `files` puts them together, and only the first stage imports it."""
