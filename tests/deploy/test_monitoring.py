import json
import re
from pathlib import Path
from typing import get_args

import yaml
from prometheus_client.metrics import MetricWrapperBase

from dreamd.contracts.dreams import DreamError
from dreamd.runtime import metrics
from tests.deploy.tools import DEPLOY, ROOT, output

ALERTS = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
SCALER = yaml.safe_load((DEPLOY / "kubernetes/autoscaling/scaled-object.yaml").read_text())
QUERIES = [
    *(alert["expr"] for alert in ALERTS),
    *(target["expr"] for panel in PANELS for target in panel["targets"]),
    *(trigger["metadata"]["query"] for trigger in SCALER["spec"]["triggers"]),
]
METRICS = [each for each in vars(metrics).values() if isinstance(each, MetricWrapperBase)]
SUFFIXES = {"counter": ["_total"], "gauge": [""], "histogram": ["", "_bucket", "_count", "_sum"]}
LABELS = {each._name + suffix: set(each._labelnames) for each in METRICS for suffix in SUFFIXES[each._type]}
# Prometheus adds these itself.
TARGET_LABELS = {"job", "instance", "component", "namespace"}
CASES = yaml.safe_load(Path(__file__).with_name("alert_cases.yaml").read_text())


def named_metrics(text):
    return set(re.findall(r"\bdreamd_\w+", text))


def test_prometheus_accepts_its_configuration_and_the_rules():
    assert f"{len(ALERTS)} rules found" in output(
        "promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml"
    )


def test_every_query_parses(tmp_path):
    rules = [{"record": f"q{n}", "expr": re.sub(r"\$__\w+", "5m", query)} for n, query in enumerate(QUERIES)]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "all", "rules": rules}]}))

    assert f"{len(QUERIES)} rules found" in output("promtool", "check", "rules", tmp_path / "rules.yml")


def test_each_alert_fires_on_its_fault_and_on_nothing_else(tmp_path):
    def case(changes, firing):
        series = CASES["healthy"] | changes
        return {
            "interval": "1m",
            "input_series": [{"series": name, "values": values} for name, values in series.items() if values],
            "promql_expr_test": [
                {
                    "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                    "eval_time": "20m",
                    "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in firing],
                }
            ],
        }

    cases = [case({}, []), *(case(changes, []) for changes in CASES["harmless"].values())]
    cases += [case(changes, [name]) for name, changes in CASES["faults"].items()]
    suite = {"rule_files": [str(DEPLOY / "prometheus/alerts.yml")], "tests": cases}
    (tmp_path / "suite.yml").write_text(yaml.safe_dump(suite))

    assert CASES["faults"].keys() == {alert["alert"] for alert in ALERTS}
    assert "SUCCESS" in output("promtool", "test", "rules", tmp_path / "suite.yml")


def test_every_metric_and_label_that_a_query_names_exists():
    for query in QUERIES:
        names = named_metrics(query)
        matched = re.findall(r'(\w+)=~?"', query) + re.findall(
            r"\w+", " ".join(re.findall(r"by \((.*?)\)", query))
        )

        assert names <= LABELS.keys(), query
        assert set(matched) <= TARGET_LABELS.union(["le"], *(LABELS[name] for name in names)), query


def test_the_failures_that_alert_are_ones_that_a_dream_can_have():
    [outcomes] = re.findall(r'outcome=~"(.*?)"', " ".join(QUERIES))

    assert set(outcomes.split("|")) <= set(get_args(DreamError.model_fields["type"].annotation))


def test_the_operations_page_lists_every_metric_and_no_page_names_another():
    listed = named_metrics((ROOT / "docs/operations.md").read_text())

    assert {each._name + SUFFIXES[each._type][0] for each in METRICS} <= listed
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        assert named_metrics(page.read_text()) <= LABELS.keys(), page
