"""How `make docs` builds the site with Sphinx.

The pages are plain Markdown. The site's contents come from the README's table of pages, and the reference
from the table of modules in reference.md.
"""

import importlib
import re
import sys
from pathlib import Path

from sphinx.pycode import ModuleAnalyzer

sys.path.append(str(Path(__file__).parent))

project = html_title = "Eights"
copyright = "The Eights authors"
extensions = ["myst_parser", "sphinx.ext.autodoc", "site_tables"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "models/*.md"]
templates_path = ["."]
html_additional_pages = {"index": "to-readme.html"}
html_theme = "furo"
html_static_path = html_css_files = ["site.css"]
html_copy_source = False
myst_heading_anchors = 3
smartquotes = False
default_role = "code"  # So that backticks in a docstring mean what they mean in Markdown.
add_module_names = False
autodoc_member_order = "bysource"
autodoc_inherit_docstrings = False
autodoc_typehints = "none"


def contents_of(readme):
    for topic, links in re.findall(r"^\|(.+?)\|(.+)\|$", readme.partition("## Manual")[2], re.MULTILINE):
        if pages := re.findall(r"\(([\w/-]+)\.md\)", links):
            yield "\n".join(["```{toctree}", ":hidden:", f":caption: {topic}", "", *pages, "```"])


def reference_of(page):
    for module_name in re.findall(r"^\|`(eights\.[\w.]+)`\|", page, re.MULTILINE):
        module = importlib.import_module(module_name)
        yield f"## `{module_name}`"
        for name in module.__all__:
            yield f"```{{eval-rst}}\n{entry_for(module, name)}\n```"


def entry_for(module, name):
    member = getattr(module, name)
    if isinstance(member, type):
        return f".. autoclass:: {module.__name__}.{name}\n   :members:"
    if callable(member):
        return f".. autofunction:: {module.__name__}.{name}"
    # A constant's docstring is found only in the module that defines it.
    parts = (
        ModuleAnalyzer.for_module(part) for part in list(sys.modules) if part.startswith(module.__name__)
    )
    home = next(part.modname for part in parts if ("", name) in part.find_attr_docs())
    return f".. autodata:: {home}.{name}\n   :no-value:"


def add_generated_parts(_app, page, source):
    if generate := {"README": contents_of, "docs/reference": reference_of}.get(page):
        source[0] = "\n\n".join([source[0], *generate(source[0])])


def setup(app):
    app.connect("source-read", add_generated_parts)
