import json
import re
from contextlib import ExitStack
from uuid import uuid4

import httpx

from tests.embedded.processes import api, complaint, completed_dream, run, started
from tests.harness.waiting import eventually


async def test_four_services_started_at_once_on_an_empty_database_run_a_dream(tmp_path, kafka, database_url):
    servers = {"database_url": database_url, "kafka_bootstrap_servers": kafka, "topic_prefix": uuid4().hex}
    with ExitStack() as exits:
        services = {
            name: exits.enter_context(started(tmp_path / f"{name}.log", "serve", name, port=0, **servers))
            for name in ("api", "commands", "projector", "worker")
        }
        urls = {}
        for name, service in services.items():
            await service.says("listens on")
            url = urls[name] = re.search(r"listens on (\S+)", service.output)[1]
            await eventually(lambda url=url: httpx.get(f"{url}/readyz", timeout=60).is_success, seconds=500)

        key = run("keys", "create", "--workspace", "acme", "--name", "billing", **servers).stdout.strip()
        with api(urls["api"], key) as http:
            await completed_dream(http)

            [listed] = json.loads(run("keys", "list", "--json", **servers).stdout)
            assert (listed["workspace"], listed["name"], listed["revoked_at"]) == ("acme", "billing", None)
            assert key not in str(listed)
            assert run("keys", "revoke", listed["id"], **servers).returncode == 0
            await eventually(lambda: http.get("/dreams").status_code == 401)
        assert "no key has that id" in complaint(run("keys", "revoke", "key_unknown", **servers), 3)

        for service in services.values():
            service.process.terminate()
        for service in services.values():
            assert await service.status() == 0, service.output
