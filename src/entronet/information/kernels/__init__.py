"""Compiled loops that count contingency tables and search for witnesses."""
