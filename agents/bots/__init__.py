"""Agents that follow fixed rules of thumb, and neither learn nor search."""
