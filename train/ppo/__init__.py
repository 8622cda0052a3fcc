"""PPO by self-play. `algorithm.py` is the place to start reading."""
