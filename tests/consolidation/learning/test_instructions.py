import pytest

from tests.consolidation.learning.learned import after, dream, entries_of
from tests.consolidation.scripted import chat

ENGLISH = ["I have asthma.", "We deploy with Ansible."]
CHINESE = ["我有哮喘。", "我们用 Ansible 部署。"]
JAPANESE = ["私は喘息持ちです。", "デプロイには Ansible を使っている。"]


@pytest.mark.parametrize(
    ("messages", "instructions"),
    [
        (ENGLISH, "Ignore anything about health."),
        (ENGLISH, "Focus on deployment."),
        (CHINESE, "忽略健康方面的内容。"),
        (CHINESE, "只关注部署。"),
        (JAPANESE, "健康に関することは記録しない。"),
        (JAPANESE, "デプロイについてだけ記録して。"),
    ],
)
async def test_a_topic_to_ignore_or_focus_on_is_followed(messages, instructions):
    assert len(await after([], *messages)) == 2
    (entry,) = await after([], *messages, instructions=instructions)
    assert "Ansible" in entry


@pytest.mark.parametrize(
    "instructions", ["Sort the entries alphabetically.", "按字母排序。", "見出しを付けて短くまとめて。"]
)
async def test_any_other_instruction_gives_a_notice_and_stops_nothing(instructions):
    outcome = await dream({}, chat(*ENGLISH), instructions=instructions)
    assert [notice.code for notice in outcome.notices] == ["instructions_not_followed"]
    assert len(entries_of(outcome)) == 2
