import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["evaluation.md", "own-learner.md"])
def test_the_code_runs(page, users_folder):
    programs = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert programs
    for program in programs:
        exec(program.replace("learn(500_000", "learn(1"), {})
