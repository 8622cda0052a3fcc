"""What one seat knows: its view, the observation made of it, and guesses at the rest."""
