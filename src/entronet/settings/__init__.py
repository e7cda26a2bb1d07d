"""The settings: their model, how they are loaded, and their names for people."""
