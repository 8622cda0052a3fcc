"""Agents that look ahead, in guesses at the hidden cards."""
