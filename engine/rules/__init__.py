"""The rules: as a value (`house`), as a table's state (`table`) and as they are played (`turn`)."""
