"""Scores and error reports."""
