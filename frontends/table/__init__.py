"""The card table in the browser: its page, and the routes that the page plays through."""

from .routes import add_table

__all__ = ["add_table"]
