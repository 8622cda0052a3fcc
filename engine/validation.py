"""Field types for the JSON that users send, and their errors as one line."""

import codecs
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, PlainSerializer, PlainValidator, ValidationError

from .cards import SUITS
from .names import MOVES, parse_card, parse_suit

Model = TypeVar("Model", bound=BaseModel)


def _refuse_lookalikes(value: Any) -> Any:
    if isinstance(value, bool | str):
        raise ValueError(f"must be a number, not {'text' if isinstance(value, str) else 'true or false'}")
    return value


NUMBER = BeforeValidator(_refuse_lookalikes)
Card = Annotated[
    int, PlainValidator(parse_card, json_schema_input_type=str), PlainSerializer(lambda card: MOVES[card])
]
Suit = Annotated[
    int, PlainValidator(parse_suit, json_schema_input_type=str), PlainSerializer(lambda suit: SUITS[suit])
]


def validated(model: type[Model], data: object, what: str) -> Model:
    """Read a dict or JSON text, or raise a `ValueError` that names the first wrong field."""
    try:
        if isinstance(data, str | bytes):
            text = data.encode(errors="replace") if isinstance(data, str) else data
            return model.model_validate_json(text.removeprefix(codecs.BOM_UTF8))
        return model.model_validate(data)
    except ValidationError as errors:
        error = errors.errors(include_input=False)[0]
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
        cause = "must be a JSON object" if error["type"] == "model_type" else error["msg"]
        cause = cause.removeprefix("Value error, ")
        raise ValueError(f"{what}: {field[1:]}: {cause}" if field else f"{what}: {cause}") from None
