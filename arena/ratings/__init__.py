"""Tournaments: all against all, their ratings, and the report."""
