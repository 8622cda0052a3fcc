"""Agents that play with a trained network: its file, its levels, and the encoder in front of ours."""
