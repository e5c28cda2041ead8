import pytest

from dreamd.consolidation.merging.spelling import respelled
from dreamd.consolidation.merging.terms import read_terms


def figures(text):
    return [term.key for term in read_terms(text) if term.kind == "number"]


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("2027-6-3", ["2027-06-03", "2027/6/3", "3 June 2027", "jun 3rd, 2027", "2027 年 6 月 3 日"]),
        ("3-14", ["14th of March", "mar 14", "3月14号"]),
        ("23:00", ["11pm", "23:00", "11.00 p.m.", "晚上十一点", "夜11時", "11:00 in the evening"]),
        ("1500", ["1,500", "1.5k", "1500/mo", "1.5 千"]),
        ("30", ["thirty", "三十天"]),
    ],
)
def test_a_figure_has_one_key_however_it_is_written(key, spellings):
    assert [figures(text) for text in spellings] == [[key]] * len(spellings)


@pytest.mark.parametrize("path", ["logs/day.txt", "data/month/raw", "builds/2027-06-03"])
def test_a_path_stays_whole(path):
    assert [term.key for term in read_terms(path)] == [path]


@pytest.mark.parametrize(
    ("text", "model", "expected"),
    [
        ("sync tues 14:00", "The sync is on Tuesdays at 2pm.", "sync Tuesdays 2pm"),
        ("cleared every 6h", "Cleared every six hours.", "cleared every six hours"),
        ("needs a PO", "Needs a purchase order.", "needs a purchase order"),
        ("api in go", "The API is written in Go.", "API in Go"),
        ("lactose intollerance", "No lactose: intolerance", "lactose intolerance"),
        ("likes deserts", "Likes desserts.", "likes deserts"),
        ("contact is mariana", "The contact is Marianna.", "contact is mariana"),
        ("pill at 7", "Takes the pill at 7pm.", "pill at 7"),
    ],
)
def test_only_other_spellings_of_the_same_words_are_replaced(text, model, expected):
    assert respelled(text, read_terms(text), read_terms(model)) == expected
