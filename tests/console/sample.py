"""Made-up memories and conversations, in three languages, for the tests and the screenshots."""

from typing import NamedTuple

from tests.harness.samples import TIDY
from tests.harness.workspace import pair_input


class Sample(NamedTuple):
    identity: str
    files: dict[str, str]
    # By title. The user speaks first, and the two take turns.
    conversations: dict[str, list[str]]


TEMPLATE = "assistant"

ENGLISH = Sample(
    "maya",
    {
        "about.md": "# About\n\n- The user lives in Lisbon.\n- The user works as a data engineer.\n"
        "- The user has a dog named Biscuit.\n",
        "food.md": "# Food\n\n- The user is allergic to peanuts.\n- The user drinks coffee black.\n"
        "- The user has a peanut allergy.\n",
        "projects/billing.md": "# Billing service\n\n- The billing service runs on Postgres 14.\n"
        "- The billing service listens on port 8080.\n- The billing service listens on port 9090.\n"
        "- Releases go out on Thursdays.\n- The staging login is DB_PASSWORD=k7Qm2xVb9Lw4\n",
    },
    {
        "Planning the move": [
            "Can you help me write a letter?",
            "Of course. Is the address still the same?",
            "I moved from Lisbon to Porto.",
            "Then I will leave the street blank for you to fill in.",
        ],
        "Dinner on Friday": [
            "Please remember that I am vegetarian.",
            "Noted. Shall I look for a table nearby?",
        ],
        "Database upgrade": [
            "We upgraded the billing service from Postgres 14 to Postgres 17.",
            "Good. I will use the newer syntax from here on.",
        ],
    },
)

# Gives one change.
MOVING = Sample("maya", TIDY, {"Moving": ["I moved from Lisbon to Porto."]})

CHINESE = Sample(
    "小林",
    {"用户.md": "# 用户\n\n- 用户住在北京。\n- 用户对花生过敏。\n- 用户每周日跑步。\n- 用户对花生过敏。\n"},
    {"搬家": ["我从北京搬到上海了。", "好的，需要我帮你找附近的超市吗？", "请记住，我不吃香菜。"]},
)

JAPANESE = Sample(
    "さくら",
    {"ユーザー.md": "# ユーザー\n\n- ユーザーは東京に住んでいる。\n- ユーザーは猫を飼っている。\n"},
    {
        "引っ越し": [
            "東京から大阪に引っ越しました。",
            "承知しました。",
            "覚えておいて、私はベジタリアンです。",
        ]
    },
)


async def converse(workspace, identity, title, turns):
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(turns)]
    body = {"messages": messages, "title": title, "identity_id": identity, "template_id": TEMPLATE}
    return (await workspace.post("/sessions/import", body))["id"]


async def dream_on(workspace, sample, **fields):
    """Give a pair the sample's memory and conversations, and return the dream that tidied them."""
    await workspace.mount(await workspace.store(sample.files), sample.identity, TEMPLATE)
    for title, turns in sample.conversations.items():
        await converse(workspace, sample.identity, title, turns)
    return await workspace.dream(pair_input(sample.identity, TEMPLATE), **fields)
