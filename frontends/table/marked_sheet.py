"""The rule sheet as the page shows it: under the rules' name, and beside the standard game's."""

import re
from dataclasses import dataclass, replace

from ...engine.rules.options import Options
from ...engine.rules.sheet import power_sentences, powers_of, rule_sheet
from .menu import preset_title, rules_for_page


@dataclass(frozen=True)
class Differences:
    added: list[str]
    """The sentences that only the new sheet has."""
    dropped: list[str]
    """What the old sheet says that no longer holds."""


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
    naming = old.naming
    had, has = powers_of(old.in_force, old.players), powers_of(new.in_force, new.players)
    of_powers = power_sentences(had, naming)
    lost = {power: cards & ~has.get(power, 0) for power, cards in had.items()}
    untrue = [
        one for one in before if one not in of_powers and not any(_extends(other, one) for other in after)
    ]
    return Differences([one for one in after if one not in before], power_sentences(lost, naming) + untrue)


def _extends(longer: str, sentence: str) -> bool:
    """Whether it only adds to `sentence`, as "50 for 8s and Jokers" does to "50 for 8s"."""
    remaining = iter(re.findall(r"\w+", longer))
    return all(word in remaining for word in re.findall(r"\w+", sentence) if word not in ("and", "or"))


def _title(options: Options) -> str:
    rules = rules_for_page(options)
    if isinstance(rules, str):
        return preset_title(rules)
    return options.variant.title + ("" if rules is None else ", with your rules")


def _sentences(options: Options) -> list[str]:
    return [sentence for _, sentences in rule_sheet(options) for sentence in sentences]
