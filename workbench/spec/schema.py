"""The JSON Schema of a game's specs. It has each field's own limits; the rules between fields are not in it."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from workbench.spec.model import Spec


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> dict[str, Any]:
        """A row of a subclass has its class's name, and fields of its own."""
        has_subclasses = schema["cls"].__subclasses__() and not issubclass(schema["cls"], Spec)
        return super().model_schema(schema) | ({"additionalProperties": True} if has_subclasses else {})


def schema_of(spec_type: type[Spec]) -> dict[str, Any]:
    schema = spec_type.model_json_schema(schema_generator=_Untitled)
    schema["properties"]["$schema"] = {"type": "string", "description": "Where this schema is. It is not saved"}
    schema["properties"]["spec_version"] |= {"minimum": 1, "maximum": spec_type.FORMAT_VERSION}
    title = f"A spec of {spec_type.model_fields['game'].default}"
    return {"$schema": _Untitled.schema_dialect, "title": title} | {k: v for k, v in schema.items() if k != "title"}
