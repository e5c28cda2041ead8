import json
import shutil

import pytest
from jsonschema import Draft202012Validator, ValidationError

from dreamd.schemas.__main__ import main
from tests.harness.published_schemas import SCHEMAS, check_message, check_reply


def references(node):
    if isinstance(node, dict) and "$ref" in node:
        yield node["$ref"]
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from references(child)


def test_the_committed_schemas_match_the_code():
    assert main([str(SCHEMAS), "--check"]) == 0


@pytest.mark.parametrize("name", ["asyncapi.json", "json/dream.archived.json", "json/dream.retired.json"])
def test_the_check_names_a_file_that_drifted_and_writes_nothing(tmp_path, capsys, name):
    folder = shutil.copytree(SCHEMAS, tmp_path / "schemas")
    (folder / name).write_text("{}")

    assert main([str(folder), "--check"]) == 1

    assert name in capsys.readouterr().err
    assert (folder / name).read_text() == "{}"


def test_generating_into_a_new_folder_passes_the_check(tmp_path):
    assert main([str(tmp_path / "new")]) == main([str(tmp_path / "new"), "--check"]) == 0


@pytest.mark.parametrize("path", sorted(SCHEMAS.rglob("*.json")), ids=lambda path: path.name)
def test_every_schema_is_well_formed_and_every_reference_resolves(path):
    document = json.loads(path.read_bytes())

    for schema in document["components"]["schemas"].values() if "components" in document else [document]:
        Draft202012Validator.check_schema(schema)
    for reference in references(document):
        target = document
        for part in reference.removeprefix("#/").split("/"):
            assert part in target, reference
            target = target[part]


def test_the_schemas_refuse_what_is_incomplete():
    with pytest.raises(ValidationError):
        check_message({"specversion": "1.0", "id": "1", "source": "dreamd", "type": "dream.archived"})
    with pytest.raises(ValidationError):
        check_reply("GET", "/api/v1/forward/dreams/drm_1", 200, {"type": "dream", "status": "pending"})
    with pytest.raises(ValidationError):
        check_reply("GET", "/api/v1/forward/dreams/drm_1", 404, {"detail": "Not Found"})


def test_openapi_gives_every_reply_a_shape_and_promises_no_422():
    for path, operations in json.loads((SCHEMAS / "openapi.json").read_bytes())["paths"].items():
        for operation in operations.values():
            assert "422" not in operation["responses"], path
            for reply in operation["responses"].values():
                assert reply["content"]["application/json"]["schema"], path
