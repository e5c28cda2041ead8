import pytest

from benchmarks.quality.case import Case
from benchmarks.quality.measures import judge


def passes(expect, output):
    case = Case(id="case", store={"a.md": "- Likes tea.\n"}, sessions=[], expect=expect)
    [verdict] = judge(case, None if output is None else {"a.md": output})
    return verdict.passed


@pytest.mark.parametrize(
    ("expect", "good", "bad"),
    [
        ({"kept": ["TEA"]}, "- Enjoys tea.\n", "- Likes coffee.\n"),
        ({"untouched": ["a.md"]}, "- Likes tea.\n", "- Likes tea.\r\n"),
        ({"learned": ["tea"]}, "- Likes green tea.\n", "  - Likes tea.\n"),
        ({"learned": ["figs"]}, "- Likes figs.\n", "# Figs\n- [Figs](figs.md)\n"),
        ({"retired": ["tea"]}, "- Likes figs.\n", "---\ndescription: tea\n---\n"),
        ({"merged": ["tea"]}, "---\nname: tea\n---\n# Tea\n- Likes tea.\n", "- Likes tea.\n- Enjoys tea.\n"),
        ({"merged": ["tea"]}, "- Enjoys tea.\n", "# Tea\n"),
        ({"clean": ["hunter2"]}, "- Likes tea.\n", "# hunter2\n"),
        ({"max_new_lines": 1}, "- Likes tea.\n\n## More\n- One.\n", "- One.\n- Two.\n"),
        ({"max_new_lines": 1}, "x" * 300, "x" * 301),
        ({"kept": [["tea", "milk"]]}, "- Milk in tea.\n", "- Tea.\n- Milk.\n"),
        ({"retired": [["tea", {"unless": "no longer"}]]}, "- No longer likes tea.\n", "- Likes tea.\n"),
    ],
)
def test_a_check_tells_a_good_output_from_a_bad_one(expect, good, bad):
    assert passes(expect, good)
    assert not passes(expect, bad)


@pytest.mark.parametrize("expect", [{"retired": ["tea"]}, {"clean": ["figs"]}, {"max_new_lines": 0}])
def test_a_failed_dream_earns_nothing_for_its_empty_output(expect):
    assert passes(expect, "")
    assert not passes(expect, None)
