"""An ordinary mistake is refused, and the refusal names the caller's own field."""

from tests.bad_input.routes import furnish, routes, valid_body
from tests.harness.workspace import store_input


async def test_an_unknown_parameter_is_refused_where_ignoring_it_could_do_harm(workspace):
    things = await furnish(workspace)

    for route in routes():
        path, body = route.template.format(**things), valid_body(route, things)
        if route.method != "GET" or path in ("/dreams", "/sessions"):
            error = await workspace.refused(400, route.method, path, body, dryrun="true")
            assert error["param"] == "dryrun"
    assert await workspace.get("/memory_stores", order="desc") == await workspace.get("/memory_stores")


async def test_param_is_the_path_to_the_field_as_it_was_sent(workspace):
    for method, path, body, param in [
        ("POST", "/dreams", {"inputs": [store_input("a") | {"identity_id": "b"}]}, "inputs.0.identity_id"),
        (
            "POST",
            "/sessions/import",
            {"messages": [{"role": "user", "content": ["a"]}]},
            "messages.0.content",
        ),
        ("POST", "/sessions/import", {"messages": [{"role": "user", "text": "a"}]}, "messages.0"),
        ("PUT", "/dream_policy", {"idle_minutes": "soon"}, "idle_minutes"),
    ]:
        assert (await workspace.refused(400, method, path, body))["param"] == param


async def test_a_body_that_is_no_object_is_named_as_such(workspace):
    for body in (None, [], "name"):
        error = await workspace.refused(400, "POST", "/memory_stores", body)
        assert (error["code"], error["message"]) == (
            "invalid_request_body",
            "The request must be a JSON object.",
        )
