"""The shipped opponents and their model cards."""
