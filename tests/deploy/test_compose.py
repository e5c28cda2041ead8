import json
import os
import re
import shutil
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from dreamd.cli.environment import read_settings
from dreamd.cli.serve import Service
from tests.deploy.tools import DEPLOY, DOCKERFILE, IMAGE_PORT, ROOT, attempt, output

PASSWORDS = {"POSTGRES_PASSWORD": "p@ss/word", "GRAFANA_PASSWORD": "other"}


@pytest.fixture(scope="module")
def config():
    """The command that prints the file as Compose reads it."""
    program = ["docker-compose"]
    if not shutil.which("docker-compose"):
        program = ["docker", "compose"]
        if not shutil.which("docker") or attempt(*program, "version").returncode:
            pytest.skip("needs Docker Compose")
    return [*program, "--env-file", os.devnull, "--file", DEPLOY / "compose.yaml", "config", "--format=json"]


@pytest.fixture(scope="module")
def services(config):
    return json.loads(output(*config, **PASSWORDS))["services"]


@pytest.mark.parametrize("name", Service)
def test_each_service_gets_settings_that_reach_the_two_servers(services, name, monkeypatch):
    service, kafka, postgres = services[name], services["kafka"], services["postgres"]
    for variable, value in service["environment"].items():
        monkeypatch.setenv(variable, value)

    settings = read_settings()

    assert service["command"] == ["serve", name]
    assert f"://{settings.kafka_bootstrap_servers}," in kafka["environment"]["KAFKA_ADVERTISED_LISTENERS"]
    url = urlsplit(settings.database_url)
    assert (url.hostname, url.username) == ("postgres", postgres["environment"]["POSTGRES_USER"])
    assert os.environ["PGPASSWORD"] == postgres["environment"]["POSTGRES_PASSWORD"] == "p@ss/word"
    assert f":{IMAGE_PORT}/readyz" in service["healthcheck"]["test"][-1]


@pytest.mark.parametrize("missing", PASSWORDS)
def test_there_is_no_default_password(config, missing):
    result = attempt(*config, **PASSWORDS | {missing: ""})

    assert result.returncode != 0
    assert f"set {missing}" in result.stderr


def test_every_published_port_is_on_loopback(services):
    assert {port["host_ip"] for each in services.values() for port in each.get("ports", ())} == {"127.0.0.1"}
    assert [port["target"] for port in services["api"]["ports"]] == [IMAGE_PORT]


def test_every_mounted_file_exists(services):
    mounts = [volume for each in services.values() for volume in each.get("volumes", ())]

    assert {Path(mount["source"]).is_file() for mount in mounts if mount["type"] == "bind"} == {True}


def test_prometheus_scrapes_every_service():
    [job] = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())["scrape_configs"]
    [targets] = job["dns_sd_configs"]

    assert (set(targets["names"]), targets["port"]) == (set(Service), IMAGE_PORT)


def test_the_image_is_not_root_and_is_given_all_that_the_wheel_needs():
    copied = {
        name for line in re.findall(r"^COPY (?!--)(.+) \S+$", DOCKERFILE, re.M) for name in line.split()
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = [project["project"]["readme"], *wheel["packages"], *wheel.get("force-include", ())]

    assert int(re.findall(r"^USER (\d+)", DOCKERFILE, re.M)[-1]) > 0
    assert {Path(path).parts[0] for path in needed} <= copied
    assert copied == set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M))
    assert [name for name in copied if not (ROOT / name).exists()] == []
