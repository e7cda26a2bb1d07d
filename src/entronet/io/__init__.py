"""Downloading, reading and writing the files of other programs."""
