"""A Sphinx extension for the manual's tables: they read on a phone, and search finds what they define."""

from docutils import nodes
from sphinx import addnodes
from sphinx.util.nodes import make_id

WORDS_IN_A_SENTENCE = 8


def improve_tables(app, page):
    for table in page.findall(nodes.table):
        head, *rows = table.findall(nodes.row)
        titles = [cell.astext() for cell in head]
        if "Meaning" in titles:
            for row in rows:
                index_names_in(row, app.env, page)
        if any(len(cell.astext().split()) > WORDS_IN_A_SENTENCE for row in rows for cell in row):
            table["classes"].append("prose")
            for row in rows:
                label_cells_of(row, titles)


def index_names_in(row, env, page):
    """Search puts a main entry of the index before any page that only mentions the name."""
    if names := [name.astext() for name in row[0].findall(nodes.literal)]:
        place = make_id(env, page, "meaning-of", names[0])
        row["ids"].append(place)
        page.set_id(row)
        row[0] += addnodes.index(entries=[("single", name, place, "main", None) for name in names])


def label_cells_of(row, titles):
    """site.css shows these where the columns have become lines, and so have lost their heads."""
    for cell, title in zip(row[1:], titles[1:], strict=True):
        if len(titles) > 2 and title not in ("Meaning", "") and cell.astext():
            cell[0].insert(0, nodes.inline(text=f"{title}: ", classes=["column-title"]))


def setup(app):
    app.connect("doctree-read", improve_tables, priority=100)  # Before Sphinx collects the index.
