"""The project's own cases are fair: a good answer passes them, and doing nothing does not."""

import pytest

from benchmarks.quality.measures import BASELINES, MEASURES, judge, tally
from benchmarks.quality.suites import OWN_SUITES, load_suite


@pytest.fixture(scope="module")
def suites():
    return {name: load_suite(path) for name, path in OWN_SUITES.items()}


@pytest.fixture(params=OWN_SUITES)
def cases(suites, request):
    return suites[request.param]


def test_every_reference_passes_all_of_its_checks(cases):
    misses = [(case.id, v) for case in cases for v in judge(case, case.reference_store()) if not v.passed]
    assert misses == []


def test_what_must_be_kept_is_in_the_store_and_what_must_change_is_not_done_yet(cases):
    for case in cases:
        # In a `repeat` case the fact stands once already, and must stay so.
        already = {"kept": True, "learned": False, "retired": False, "merged": case.kind == "repeat"}
        for verdict in judge(case, case.store):
            assert verdict.passed == already.get(verdict.measure, verdict.passed), (case.id, verdict)


def test_every_case_notices_an_emptied_store(cases):
    for case in cases:
        passed, made = tally(judge(case, {}))["kept"]
        assert passed == 0 < made, case.id


def test_every_measure_fails_for_some_poor_answer(cases):
    poor_answers = [*BASELINES.values(), lambda case: {}]
    verdicts = [verdict for case in cases for answer in poor_answers for verdict in judge(case, answer(case))]
    assert {verdict.measure for verdict in verdicts if not verdict.passed} == set(MEASURES)


def test_the_splits_cover_the_same_kinds_and_share_no_case(suites):
    development, held_out = suites["development"], suites["held-out"]
    everything = development + held_out
    assert {case.kind for case in development} == {case.kind for case in held_out}
    assert len({case.id for case in everything}) == len(everything)
    assert len({str(case.store) for case in everything}) == len(everything)
