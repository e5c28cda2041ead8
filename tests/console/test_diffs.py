import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dreamd.api.console.diffs import compare, rows
from dreamd.api.console.writing import language, reveal


def bracketed(spans):
    return "".join(f"[{span.text}]" if span.marked else span.text for span in spans)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Lives in [Lisbon].", "Lives in [Lisboa]."),
        ("Runs Python [3.11] on port 80.", "Runs Python [3.12] on port 80."),
        ("Works at [Acme Labs] as a [nurse].", "Works at [Big Bank] as a [clerk]."),
        ("Drinks coffee.", "Drinks [no ]coffee."),
        ("Likes [cafe\u0301s].", "Likes [cafes]."),
        ("用户住在[北京]，喜欢[跑步]。", "用户住在[上海]，喜欢[游泳]。"),
        ("数据库是Postgres [14]。", "数据库是Postgres [17]。"),
        ("ユーザーは[東京]に住んでいる。", "ユーザーは[京都]に住んでいる。"),
        ("[コーヒー]が好き。", "[コーラ]が好き。"),
    ],
)
def test_whole_words_are_marked(old, new):
    went, came = compare(*(re.sub(r"[\[\]]", "", text) for text in (old, new)))

    assert (bracketed(went), bracketed(came)) == (old, new)


@settings(deadline=None, derandomize=True, database=None)
@given(*[st.text("ab 1.'\n北京のコ\u0301👩\u200d")] * 2)
def test_a_diff_loses_no_text_and_marks_all_that_differs(before, after):
    went, came = compare(before, after)

    assert ["".join(span.text for span in spans) for spans in (went, came)] == [before, after]
    unmarked = ["".join(span.text for span in spans if not span.marked) for spans in (went, came)]
    assert unmarked[0] == unmarked[1]


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_unchanged_lines_are_context_however_the_file_was_saved(start, end):
    shown = rows(f"{start}# Home{end}- In Lisbon{end}", f"{start}# Home{end}- In Porto{end}")

    assert [(row.kind, bracketed(row.spans)) for row in shown] == [
        ("kept", "# Home"),
        ("removed", "- In [Lisbon]"),
        ("added", "- In [Porto]"),
    ]


def test_a_long_text_is_marked_between_its_common_ends():
    went, _ = compare(f"start {'a b ' * 5000}x end", f"start {'b a ' * 5000}y end")

    assert [span.marked for span in went] == [False, True, False]


def test_kana_tell_japanese_from_chinese():
    assert [language(text) for text in ("東京に住む", "住在北京", "서울", "Porto")] == ["ja", "zh", "ko", ""]


def test_characters_that_hide_or_reorder_text_are_spelled_out():
    assert reveal("a\u202eb\U000e0041\x1b\n👩\u200d💻") == "a‹U+202E›b‹U+E0041›‹U+001B›\n👩\u200d💻"
