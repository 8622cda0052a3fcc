"""Grading the decisions of recorded games by search."""
