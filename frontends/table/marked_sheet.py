"""The rule sheet as the page shows it: under the rules' name, and beside the standard game's."""

from dataclasses import dataclass, replace

from ...engine.rules.options import Options
from ...engine.rules.sheet import rule_sheet
from ...engine.rules.variants import variant_of
from .menu import preset_title, rules_for_page


@dataclass(frozen=True)
class MarkedSheet:
    title: str
    standard_title: str
    sections: list[tuple[str, list[str]]]
    """Headings, each with its sentences."""
    changed: list[str]
    """The sentences that the standard game's sheet lacks."""
    dropped: list[str]
    """The standard game's sentences that this sheet lacks."""


def marked_sheet(options: Options) -> MarkedSheet:
    sections = rule_sheet(options)
    own, standard = _sentences(sections), _sentences(rule_sheet(replace(options, rules=None)))
    return MarkedSheet(
        title=_title(options),
        standard_title=variant_of(options.game).title,
        sections=sections,
        changed=[sentence for sentence in own if sentence not in standard],
        dropped=[sentence for sentence in standard if sentence not in own],
    )


def _title(options: Options) -> str:
    rules = rules_for_page(options)
    if isinstance(rules, str):
        return preset_title(rules)
    return variant_of(options.game).title + ("" if rules is None else ", with your rules")


def _sentences(sections: list[tuple[str, list[str]]]) -> list[str]:
    return [sentence for _, sentences in sections for sentence in sentences]
