"""The reference pages name every route and message that the schemas hold."""

import json
import re

from tests.harness.published_schemas import SCHEMAS, check_message

DOCS = SCHEMAS.parent / "docs"


def without_parameter_names(text):
    return re.sub(r"\{\w+\}", "{}", text)


def test_the_api_page_names_every_route():
    page = without_parameter_names((DOCS / "api.md").read_text())
    paths = json.loads((SCHEMAS / "openapi.json").read_bytes())["paths"]

    routes = [without_parameter_names(path.removeprefix("/api/v1/forward")) for path in paths]

    assert [route for route in routes if f"{route}`" not in page] == []


def test_the_kafka_page_names_every_message_and_its_samples_are_valid():
    page = (DOCS / "kafka.md").read_text()
    samples = re.findall(r"^```json\n(.*?)^```", page, re.DOTALL | re.MULTILINE)

    assert [path.stem for path in SCHEMAS.glob("json/*.json") if f"`{path.stem}`" not in page] == []
    assert samples
    for sample in samples:
        check_message(json.loads(sample))
