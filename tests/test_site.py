"""The manual's site, as a phone shows it."""

import subprocess
import sys
from pathlib import Path

import pytest
from npm_package import chromium

PAGES = ["docs/training", "docs/house-rules", "docs/glossary"]
WIDTH = 390


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Of a few pages alone, which is quicker. `make test` builds the whole, and checks its links."""
    folder, sources = tmp_path_factory.mktemp("site"), ",".join(f"{page}.md" for page in ["README", *PAGES])
    build = [sys.executable, "-m", "sphinx", "--conf-dir=docs", f"-Dinclude_patterns={sources}", ".", folder]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    return folder.as_uri()


@pytest.fixture(scope="module")
def phone():
    with chromium() as browser:
        yield browser.new_page(viewport={"width": WIDTH, "height": 800})


@pytest.mark.parametrize("page", PAGES)
def test_no_sentence_in_a_table_is_cut_off(site, phone, page):
    phone.goto(f"{site}/{page}.html")
    cells = phone.locator("article td").evaluate_all(
        "cells => cells.map((cell) => [cell.innerText, cell.getBoundingClientRect().right])"
    )
    sentences = {text: right for text, right in cells if len(text.split()) > 8}
    assert sentences
    assert [text for text, right in sentences.items() if right > WIDTH] == []


@pytest.mark.parametrize(("name", "page"), [("draw_budget", "training"), ("draw_by_choice", "house-rules")])
def test_a_name_leads_to_its_definition(site, phone, name, page):
    phone.goto(f"{site}/search.html?q={name}")
    phone.locator("#search-results li a").first.click()
    phone.wait_for_url(f"**/{page}.html#*", timeout=10_000)
    assert phone.locator("tr:target td").first.inner_text() == name
