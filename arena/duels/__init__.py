"""One agent against another on duplicate deals, and the win rate with its interval."""
