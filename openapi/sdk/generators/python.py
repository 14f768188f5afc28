"""Writes the Python SDK's models.py and operations.py from the spec."""

import json
import keyword
import re
import textwrap
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SDK = Path(__file__).resolve().parent.parent
BANNER = "# Generated from the spec by `make generate`. Do not edit.\n"
SCALARS = {"integer": "int", "number": "float", "boolean": "bool", "string": "str"}
# The parameters that make the server hold its answer, and what turns each into milliseconds.
HOLDING = {"waitMs": "", "timeoutMs": "", "seconds": "1000 * "}


def snake_case(name: str) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|-", "_", name).lower()
    return words + "_" if keyword.iskeyword(words) else words


def type_of(schema: Json, prefix: str = "") -> str:
    """The annotation for a schema. Models are named with the prefix."""
    if "$ref" in schema:
        return prefix + str(schema["$ref"]).rsplit("/", 1)[1]
    if "allOf" in schema:
        return type_of(schema["allOf"][0], prefix)
    if "enum" in schema:
        return f"Literal[{', '.join(json.dumps(value) for value in schema['enum'])}]"
    if schema.get("format") == "binary":
        return "bytes"
    if schema.get("type") == "array":
        return f"list[{type_of(schema['items'], prefix)}]"
    if schema.get("type") == "object":
        values = schema.get("additionalProperties")
        return f"dict[str, {type_of(values if isinstance(values, dict) else {}, prefix)}]"
    return SCALARS.get(schema.get("type", ""), "Any")


def wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent=indent, subsequent_indent=indent)


def in_dependency_order(schemas: Json) -> list[str]:
    """Orders the models so that none needs a forward reference, which would hide NotRequired at run time."""
    ordered: dict[str, None] = {}

    def visit(name: str) -> None:
        if name not in ordered:
            for used in re.findall(r'"#/components/schemas/(\w+)"', json.dumps(schemas[name])):
                visit(used)
            ordered[name] = None

    for name in sorted(schemas):
        visit(name)
    return list(ordered)


def model(name: str, schema: Json) -> list[str]:
    if "properties" not in schema:
        # Early mypy 1.x reads a string such as "PUB|SUB" as a union of two names.
        excuse = "  # type: ignore[name-defined]" * any("|" in value for value in schema.get("enum", []))
        return [f"{name} = {type_of(schema)}{excuse}"]
    # The class syntax cannot have a field named "from".
    as_call = any(keyword.iskeyword(field) for field in schema["properties"])
    lines = [f'{name} = TypedDict("{name}", {{' if as_call else f"class {name}(TypedDict):"]
    for field, member in schema["properties"].items():
        annotation = type_of(member)
        if field not in schema.get("required", []):
            annotation = f"NotRequired[{annotation}]"
        lines += wrapped(member.get("description", ""), "    # ")
        lines.append(f'    "{field}": {annotation},' if as_call else f"    {field}: {annotation}")
    return lines + ["})"] * as_call


def models(spec: Json) -> str:
    schemas = spec["components"]["schemas"]
    head = BANNER + '"""The JSON objects of the API. Times are RFC 3339 strings."""\n\n'
    head += "from typing import Any, Literal, NotRequired, TypedDict"
    return "\n\n\n".join([head] + ["\n".join(model(name, schemas[name])) for name in in_dependency_order(schemas)]) + "\n"


def result_of(operation: Json) -> tuple[str, str]:
    """The return type, and the transport's method that gives it."""
    content = operation["responses"].get("200", {}).get("content", {})
    if not content:
        return "None", "json"
    if list(content) == ["application/json"]:
        return type_of(content["application/json"]["schema"], "models."), "json"
    return "HTTPResponse", "open"


def method(path: str, verb: str, operation: Json) -> list[str]:
    by_place: dict[str, dict[str, Json]] = {"path": {}, "query": {}, "header": {}}
    for parameter in operation.get("parameters", []):
        by_place[parameter["in"]][snake_case(parameter["name"])] = parameter
    # A header that the query can say too is left to the query.
    by_place["header"] = {name: p for name, p in by_place["header"].items() if name not in by_place["query"]}

    in_path = sorted(by_place["path"].items(), key=lambda item: path.index("{" + item[1]["name"] + "}"))
    signature = [f"{name}: {type_of(p['schema'], 'models.')}" for name, p in in_path]
    named = []
    for name, p in (by_place["query"] | by_place["header"]).items():
        named.append(f"{name}: {type_of(p['schema'], 'models.')}" + ("" if p.get("required") else " | None = None"))

    target = re.sub(r"\{(\w+)\}", lambda match: f"{{segment({snake_case(match[1])})}}", path)
    arguments = [f'"{verb.upper()}"', ("f" if in_path else "") + f'"{target}"']
    for place, argument in (("query", "query"), ("header", "headers")):
        if by_place[place]:
            pairs = ", ".join(f'"{p["name"]}": {name}' for name, p in by_place[place].items())
            arguments.append(f"{argument}={{{pairs}}}")
    for name, p in by_place["query"].items():
        if p["name"] in HOLDING:
            arguments.append(f"held_ms={HOLDING[p['name']]}({name} or {p['schema'].get('default', 0)})")
    if body := operation.get("requestBody"):
        media_type, content = next(iter(body["content"].items()))
        signature.append(f"body: {type_of(content['schema'], 'models.')}" + ("" if body.get("required") else " | None = None"))
        arguments.append("body=body")
        if media_type != "application/json":
            named.append(f'content_type: str = "{media_type}"')
            arguments.append("content_type=content_type")

    returns, call = result_of(operation)
    summary = f"{operation['summary']}. {operation.get('description', '')}".replace("\\", "\\\\").replace('"""', "'''")
    request = f"self._transport.{call}(Request({', '.join(arguments)}))"
    return [
        f"    def {snake_case(operation['operationId'])}(",
        *(f"        {parameter}," for parameter in ["self", *signature, *["*"] * bool(named), *named]),
        f"    ) -> {returns}:",
        '        """',
        *wrapped(summary, "        "),
        '        """',
        "        " + {"None": request, "HTTPResponse": f"return {request}"}.get(returns, f"return cast({returns}, {request})"),
    ]


def operations(spec: Json) -> str:
    head = BANNER + textwrap.dedent('''\
        """A method for each operation of the API."""

        from http.client import HTTPResponse
        from typing import Any, Literal, cast

        from . import models
        from .transport import Request, Transport, segment


        class Operations:
            """A method whose answer is not JSON returns the open response, for the caller to read and close."""

            _transport: Transport''')
    methods = [method(path, verb, operation) for path, item in spec["paths"].items() for verb, operation in item.items()]
    return "\n\n".join([head] + ["\n".join(lines) for lines in methods]) + "\n"


def main() -> None:
    spec = json.loads((SDK.parent / "openapi.json").read_text(encoding="utf-8"))
    for name, text in (("models.py", models(spec)), ("operations.py", operations(spec))):
        (SDK / "python" / "cometmq" / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
