"""The view's JSON Schema. `python -m eights.frontends.schema` prints the published file."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from ..engine.knowledge.view import View
from ..engine.rules.house import PRESETS

EXAMPLE_VIEW = {
    "game": "crazy_eights",
    "seat": 0,
    "hand": ["7H", "8S", "KD", "3C", "4C", "9S", "QH"],
    "hand_sizes": [7, 7],
    "top": "7D",
    "suit": "D",
    "legal": ["KD", "7H", "8S"],
}


class _InReadingOrder(GenerateJsonSchema):
    """Keeps the keys in the model's order, with no titles that only repeat them."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def sort(self, value: dict[str, Any], parent_key: str | None = None) -> dict[str, Any]:
        return value


def view_schema() -> dict[str, Any]:
    """One object with no references, so that it reads the same alone and inside the OpenAPI document."""
    schema = View.model_json_schema(schema_generator=_InReadingOrder)
    schema["properties"]["history"]["anyOf"][0]["items"] = schema.pop("$defs")["Event"]
    schema["properties"]["house_rules"]["examples"] = [PRESETS["action_cards"], *PRESETS]
    heading = {
        "$schema": _InReadingOrder.schema_dialect,
        "title": "View",
        "description": schema["description"],
    }
    return heading | schema | {"examples": [EXAMPLE_VIEW]}


if __name__ == "__main__":
    print(json.dumps(view_schema(), indent=2, ensure_ascii=False))
