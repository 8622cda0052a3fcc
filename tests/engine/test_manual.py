"""The manual's pages on the engine say what the engine does."""

import re
from pathlib import Path

import pytest

from eights.engine import FEATURES, FURTHER_FEATURES, HOUSE_FEATURES
from eights.engine.rules.house import KEYS
from eights.envs.spaces import observation_space

DOCS = Path(__file__).parents[2] / "docs"


def test_the_layout_and_its_bounds_are_the_real_ones():
    page = (DOCS / "observation.md").read_text("utf-8")
    rows = re.findall(r"^\|(\d+)(?::(\d+))?\|`(\w+)`\|.*\|([\d.,]+)\|$", page, re.MULTILINE)
    assert [name for _, _, name, _ in rows] == list(FEATURES)
    for start, stop, name, most in rows:
        assert FEATURES[name] == slice(int(start), int(stop or int(start) + 1))
        assert observation_space().high[FEATURES[name]] == pytest.approx(float(most.replace(",", "")))


@pytest.mark.parametrize(("version", "features"), [(2, HOUSE_FEATURES), (3, FURTHER_FEATURES)])
def test_the_layout_of_a_later_version_is_the_real_one(version, features):
    page = (DOCS / "observation.md").read_text("utf-8")
    section = page.partition(f"## Version {version}")[2].partition("\n## ")[0]
    rows = re.findall(r"^\|(\d+):(\d+)\|`(.*?)`\|", section, re.MULTILINE)
    rows = [(int(start), int(stop), names.split("`, `")) for start, stop, names in rows]
    assert [name for _, _, names in rows for name in names] == list(features)
    for start, stop, names in rows:
        assert (features[names[0]].start, features[names[-1]].stop) == (start, stop)


def test_every_key_has_a_row_with_its_three_values():
    page = (DOCS / "house-rules.md").read_text("utf-8")
    assert sorted(re.findall(r"^\|`(\w+)`\|(?:[^|\n]+\|){4}$", page, re.MULTILINE)) == sorted(KEYS)
