"""A Schemathesis hook. Generated ids name nothing, so most requests would never get past their 404."""

import json
import os
import zlib

import schemathesis

_THINGS = json.loads(os.environ["THINGS"])


@schemathesis.hook
def before_call(_, case, __):
    keeps_its_ids = zlib.crc32(ascii([case.path_parameters, case.query, case.body]).encode()) % 4 == 0
    if keeps_its_ids or case.method.upper() == "DELETE":
        return
    for given in (case.path_parameters, case.body):
        if isinstance(given, dict):
            given.update({name: _THINGS[name] for name in given if name in _THINGS and name != "path"})
    inputs = case.body.get("inputs") if isinstance(case.body, dict) else None
    if isinstance(inputs, list) and inputs:
        inputs[0] = {"type": "memory_store", "memory_store_id": _THINGS["memory_store_id"]}
