"""The rule sheet as the page shows it: under the rules' name, and beside the standard game's."""

from dataclasses import dataclass, replace

from ...engine.rules.options import Options
from ...engine.rules.sheet import rule_sheet
from .menu import preset_title, rules_for_page


@dataclass(frozen=True)
class Differences:
    added: list[str]
    """The sentences that only the new sheet has."""
    dropped: list[str]
    """The old sheet's sentences that no longer hold."""


@dataclass(frozen=True)
class MarkedSheet:
    title: str
    standard_title: str
    sections: list[tuple[str, list[str]]]
    """Headings, each with its sentences."""
    differences: Differences
    """From the standard game."""


def marked_sheet(options: Options) -> MarkedSheet:
    return MarkedSheet(
        title=_title(options),
        standard_title=options.variant.title,
        sections=rule_sheet(options),
        differences=differences(replace(options, rules=None), options),
    )


def differences(old: Options, new: Options) -> Differences:
    before, after = _sentences(old), _sentences(new)
    return Differences(
        added=[sentence for sentence in after if sentence not in before],
        dropped=[sentence for sentence in before if sentence not in after],
    )


def _title(options: Options) -> str:
    rules = rules_for_page(options)
    if isinstance(rules, str):
        return preset_title(rules)
    return options.variant.title + ("" if rules is None else ", with your rules")


def _sentences(options: Options) -> list[str]:
    return [sentence for _, sentences in rule_sheet(options) for sentence in sentences]
