"""The `eights` command. Each command parses, calls and prints; heavy imports wait until it runs."""

from .app import main

__all__ = ["main"]
