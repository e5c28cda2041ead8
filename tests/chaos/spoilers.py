"""Each makes a good run's record look as it would after one bug, and names the check that must notice."""

from copy import deepcopy

from tests.chaos import checker

SPOILERS = []


def seen_by(check):
    return lambda spoil: SPOILERS.append((check, spoil))


def _completed(after):
    """The row of a dream that tidied a store of no pair."""
    rows = (row for row in after.dreams.values() if row["dream"]["outputs"] and not row["mount_revision"])
    return next(row for row in rows if after.reports[row["id"]]["changes"])


def _output(row):
    return row["dream"]["outputs"][0]["memory_store_id"]


def _events(after, row):
    return [event for event in after.messages["events"] if event["subject"] == row["id"]]


@seen_by(checker.commands_take_effect_once)
def a_lost_request(_, after):
    del after.dreams[_completed(after)["id"]]


@seen_by(checker.commands_take_effect_once)
def a_request_that_made_two_dreams(_, after):
    twin = deepcopy(_completed(after))
    twin["dream"]["id"] = "drm_twin"
    after.dreams["drm_twin"] = twin


@seen_by(checker.commands_take_effect_once)
def an_ignored_cancel(_, after):
    dreams = (row["dream"] for row in after.dreams.values())
    next(dream for dream in dreams if dream["status"] == "canceled")["status"] = "completed"


@seen_by(checker.commands_take_effect_once)
def a_repeat_with_another_reply(_, after):
    again = deepcopy(after.messages["replies"][0])
    again["data"]["error"] = {"code": "dream_id_conflict"}
    after.messages["replies"].append(again)


@seen_by(checker.commands_take_effect_once)
def a_dead_letter(_, after):
    after.dead_letters = 1


@seen_by(checker.dreams_end_once)
def a_second_end(_, after):
    events = _events(after, _completed(after))
    changes = [event for event in events if event["type"] == "dream.status-changed"]
    after.messages["events"].append(changes[-1] | {"id": "evt_twin"})


@seen_by(checker.versions_have_no_gaps)
def a_lost_event(_, after):
    lost = _events(after, _completed(after))[-1]
    after.messages["events"] = [event for event in after.messages["events"] if event["id"] != lost["id"]]


@seen_by(checker.versions_have_no_gaps)
def an_event_that_overtook(_, after):
    after.messages["events"].insert(0, _events(after, _completed(after))[-1])


@seen_by(checker.only_completed_dreams_have_outputs)
def a_store_left_behind(_, after):
    after.stores["memstore_stray"] = {}


@seen_by(checker.only_completed_dreams_have_outputs)
def a_lost_output(_, after):
    del after.stores[_output(_completed(after))]


@seen_by(checker.inputs_are_unchanged)
def a_changed_input(history, after):
    after.stores[next(iter(history.fixed_stores))].popitem()


@seen_by(checker.reports_replay_to_outputs)
def an_unreported_change(_, after):
    after.reports[_completed(after)["id"]]["changes"].clear()


@seen_by(checker.swaps_compare_first)
def a_swap_over_a_newer_mount(_, after):
    rows = after.dreams.values()
    next(row for row in rows if row["mount_revision"] and row["dream"]["outputs"])["mount_revision"] += 1


@seen_by(checker.acknowledged_writes_survive)
def a_lost_write(_, after):
    for files in after.stores.values():
        for path in [path for path in files if path.startswith("notes/")]:
            del files[path]


@seen_by(checker.acknowledged_writes_survive)
def a_lost_delete(history, _):
    next(iter(history.epochs.values()))[-1].files["work.md"] = None


@seen_by(checker.only_the_holder_writes)
def a_write_by_another_worker(_, after):
    next(write for write in after.dream_writes if write["kind"] == "write")["process"] = "worker-0.0"


@seen_by(checker.handovers_use_no_attempt)
def a_handover_that_used_an_attempt(_, after):
    next(write for write in after.dream_writes if write["kind"] == "takeover")["kind"] = "handover"


@seen_by(checker.only_poison_exhausts_its_attempts)
def a_harmed_neighbour(_, after):
    _completed(after)["dream"]["error"] = {"type": "internal_error", "code": "attempts_exhausted"}


@seen_by(checker.the_read_model_is_true)
def a_stale_listing(_, after):
    after.listed[_completed(after)["id"]]["status"] = "running"


@seen_by(checker.the_read_model_is_true)
def a_rebuild_that_misses_a_dream(_, after):
    after.rebuilt_read_model.popitem()


@seen_by(checker.services_need_no_help)
def a_crash(history, _):
    history.exits.append(("projector-1.1", 1))


@seen_by(checker.faults_met_work)
def a_freeze_that_met_no_work(_, after):
    after.logs = [line for line in after.logs if line["event"] != checker.STALE]
