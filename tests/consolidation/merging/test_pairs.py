from tests.consolidation.merging.score_pairs import results


async def test_no_two_different_facts_are_merged():
    scored = await results("development", labels=["different"])
    assert len(scored) > 100
    assert [pair for pair, right in scored if not right] == []


async def test_most_rewordings_are_merged():
    scored = await results("development", labels=["same", "fuller"])
    assert sum(right for _, right in scored) >= 0.78 * len(scored)
