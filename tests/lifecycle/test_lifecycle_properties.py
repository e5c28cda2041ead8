"""Whatever happens to a dream, in whatever order and on whatever clocks, its history obeys the rules."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from dreamd.contracts.dreams import Dream, DreamRequest
from dreamd.contracts.errors import Refusal
from dreamd.contracts.usage import ModelUsage
from dreamd.lifecycle import decisions, failures
from dreamd.lifecycle.state import Target
from dreamd.lifecycle.usage import by_model

BIRTH = datetime(2026, 3, 1, tzinfo=UTC)
REQUEST = DreamRequest(inputs=[{"type": "memory_store", "memory_store_id": "memstore_in"}])
TERMINAL = {"completed", "failed", "canceled"}
FORWARD = {("pending", "running"), ("pending", "canceled"), *(("running", end) for end in TERMINAL)}
TOKENS = ModelUsage(provider="local", model="encoder", local=True, input_tokens=10)

ACTIONS = {
    "start": lambda state, now: decisions.start(state),
    "cancel": decisions.cancel,
    "archive": decisions.archive,
    "complete": lambda state, now: decisions.complete(state, "memstore_out", {"b.md", "a.md"}, now),
    "fail": lambda state, now: decisions.fail(state, failures.TIMEOUT, now),
    "announce": lambda state, now: decisions.announce_usage(state),
    "request again": lambda state, now: decisions.request_again(state, "default", REQUEST),
}
# Replicas' clocks may run behind the one that created the dream.
moments = st.integers(-100, 100).map(lambda seconds: BIRTH + timedelta(seconds=seconds))
quick = settings(deadline=None, max_examples=200)


@st.composite
def histories(draw):
    early = draw(st.integers(0, 5)) == 5
    history = decisions.create(
        "default", "drm_" + "0" * 32, REQUEST, Target("memstore_in"), BIRTH, canceled_early=early
    )
    steps = st.tuples(st.sampled_from(list(ACTIONS)), moments)
    for action, now in draw(st.lists(steps, min_size=3, max_size=12)):
        state = history[-1].state
        if state.dream.status == "running":
            state = decisions.with_usage(state, by_model([*state.usage_by_model, TOKENS]))
        decision = ACTIONS[action](state, now)
        history += [] if isinstance(decision, Refusal) else decision
    return history


@quick
@given(histories())
def test_versions_count_from_one_and_status_only_moves_forward(history):
    assert [step.state.version for step in history] == list(range(1, len(history) + 1))
    assert (history[0].previous_status, history[0].state.dream.status) == (None, "pending")
    for before, after in pairwise(history):
        move = before.state.dream.status, after.state.dream.status
        assert after.previous_status == move[0]
        assert move in FORWARD if after.kind == "status-changed" else move[0] == move[1]


@quick
@given(histories())
def test_every_dream_is_consistent_and_survives_the_wire(history):
    for dream in (step.state.dream for step in history):
        assert (dream.ended_at is not None) == (dream.status in TERMINAL)
        assert (dream.error is not None) == (dream.status == "failed")
        assert len(dream.outputs) == (dream.status == "completed")
        assert dream.ended_at is None or dream.ended_at >= dream.created_at
        assert dream.archived_at is None or dream.archived_at >= dream.ended_at
        assert Dream.model_validate_json(dream.model_dump_json()) == dream


@quick
@given(histories())
def test_what_is_set_stays_set_and_usage_never_falls(history):
    for before, after in pairwise(step.state.dream for step in history):
        assert after.usage.input_tokens >= before.usage.input_tokens
        for key in ("id", "inputs", "model", "created_at", "ended_at", "archived_at", "outputs", "error"):
            assert not getattr(before, key) or getattr(after, key) == getattr(before, key)


@quick
@given(histories(), st.sampled_from(["start", "cancel", "archive", "complete", "fail"]), moments)
def test_doing_a_thing_twice_is_doing_it_once(history, action, now):
    first = ACTIONS[action](history[-1].state, now)
    state = first[-1].state if first and not isinstance(first, Refusal) else history[-1].state

    again = ACTIONS[action](state, now + timedelta(seconds=1))

    assert again == (first if isinstance(first, Refusal) else [])


@quick
@given(histories(), moments)
def test_cancel_and_archive_are_refused_in_exactly_the_documented_states(history, now):
    state = history[-1].state
    cancel, archive = decisions.cancel(state, now), decisions.archive(state, now)

    assert isinstance(cancel, Refusal) == (state.dream.status in ("completed", "failed"))
    assert isinstance(archive, Refusal) == (state.dream.status not in TERMINAL)


def test_files_touched_is_sorted_and_absent_when_empty_or_too_long():
    [created] = decisions.create("default", "drm_" + "0" * 32, REQUEST, Target("memstore_in"), BIRTH)
    [running] = decisions.start(created.state)

    def output(touched):
        [completed] = decisions.complete(running.state, "memstore_out", touched, BIRTH)
        return completed.state.dream.model_dump(mode="json")["outputs"][0]

    assert output({"b.md", "a.md"})["files_touched"] == ["a.md", "b.md"]
    assert "files_touched" not in output(set())
    assert len(output({f"{number:01000}" for number in range(250)})["files_touched"]) == 250
    assert "files_touched" not in output({f"{number:01000}" for number in range(270)})
