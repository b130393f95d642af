"""Holds JSON to the schemas in schemas/, more strictly than they are published: no field may go undescribed."""

import json
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.jsonschema import DRAFT202012

FOLDER = Path(__file__).resolve().parents[2] / "schemas"


def published():
    return {path.name: json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.schema.json"))}


@cache
def loaded():
    # On meeting `$schema`, jsonschema would go back to its own validator, which notes nothing.
    return {name: {key: part for key, part in each.items() if key != "$schema"} for name, each in published().items()}


@cache
def registry():
    return (
        Registry().with_resources((name, DRAFT202012.create_resource(each)) for name, each in loaded().items()).crawl()
    )


def parts(value, path=""):
    """Every object in a JSON value, with its path."""
    if isinstance(value, dict):
        yield path, value
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        if isinstance(inner, (dict, list)):
            yield from parts(inner, f"{path}/{key}")


def fields(name):
    """The path and the schema of each field that a schema file declares."""
    for path, part in parts(loaded()[name], f"{name}#"):
        if path.endswith("/properties") and not path.endswith("/if/properties"):
            yield from ((f"{path}/{key}", field) for key, field in part.items())


class Checker:
    """Notes which fields the schemas describe as it validates. That closes them across `$ref` and `if`, as
    `unevaluatedProperties` would, in one pass."""

    def __init__(self):
        self.described = set()
        self.filled = set()  # the schemas of the fields that have had a value
        noting = {"properties": self.properties, "additionalProperties": self.additional_properties}
        self.validator = validators.extend(Draft202012Validator, noting)

    def properties(self, validator, properties, instance, schema):
        for key in properties.keys() & instance.keys() if isinstance(instance, dict) else ():
            self.described.add((id(instance), key))
            if instance[key] not in (None, [], {}):
                self.filled.add(id(properties[key]))
        return Draft202012Validator.VALIDATORS["properties"](validator, properties, instance, schema)

    def additional_properties(self, validator, others, instance, schema):
        if isinstance(instance, dict):
            self.described.update((id(instance), key) for key in instance)
        return Draft202012Validator.VALIDATORS["additionalProperties"](validator, others, instance, schema)

    def faults(self, name, document):
        self.described.clear()
        validator = self.validator({"$ref": f"{name}.schema.json"}, registry=registry())
        errors = [best_match([error]) for error in validator.iter_errors(document)]
        return [f"{error.json_path}: {error.message[:200]}" for error in errors] or [
            f"{path}/{key} is not described"
            for path, part in parts(document)
            for key in part
            if (id(part), key) not in self.described
        ]

    def check(self, name, document):
        faults = self.faults(name, document)
        assert not faults, f"against schemas/{name}.schema.json:\n" + "\n".join(faults[:10])

    def never_filled(self, name):
        return [path for path, field in fields(name) if id(field) not in self.filled]
