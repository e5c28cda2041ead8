"""Ways in which a statement looks like a change and leaves the entry true. No score may overrule them."""

from dreamd.consolidation.learning.pairs import Pair
from dreamd.consolidation.learning.subjects import attribute_spans, attributes_of
from dreamd.consolidation.learning.terms import VALUES, coverage, runs, shared, terms_of, weight

# Below this, "Secrets live in Vault" shares with "I moved to Porto" only a way of speaking.
_SAME_MATTER = 0.2


def leaves_true(pair: Pair) -> bool:
    return any(check(pair) for check in _VETOES)


def about_someone_else(pair: Pair) -> bool:
    """ "Tom is vegan now", where the entry has no subject and so is about the user."""
    statement, note = pair.statement, pair.note
    span = statement.language.capture("third_party", statement.text)
    if not span or not note.language.has("about_user", note.text):
        return False
    subject = [term for term in statement.terms if term.within(span)]
    known = terms_of(f"{note.text}; {note.setting}", note.language)
    named = attributes_of(statement.text[slice(*span)], statement.language)
    # "The swimming coach" is a coach.
    return bool(subject) and subject[-1] not in shared(subject, known) and not named


def _another_in_that_role(pair: Pair) -> bool:
    """ "My teacher quit" and "fired my accountant" are not about the user who is one."""
    statement, note, language = pair.statement, pair.note, pair.statement.language
    role = note.language.capture("role", note.text)
    said = shared(statement.terms, [term for term in note.terms if term.within(role)])
    if not said:
        return False
    subject = language.capture("third_party", statement.text)
    before = statement.text[: said[0].start]
    return not before or said[-1].within(subject) or language.has("someones", before)


def _belongs_to_others(pair: Pair) -> bool:
    """ "Their timeout", where nothing says who they are and the entry names nobody."""
    note = pair.note
    words = (note.text[term.start : term.end] for term in note.terms if term.kind == "name")
    owned = note.language.has("pronoun", note.text) or any(
        word.istitle() and word.isalpha() for word in words
    )
    return pair.statement.has("theirs") and not (owned or pair.echoed or pair.noted_subjects)


def _about_the_past(pair: Pair) -> bool:
    """ "My old rent was 700", or "I've paid rent for 3 years now"."""
    statement = pair.statement
    told = statement.has("change") or statement.ends_something
    happened = statement.has("event") and not (pair.attributes or statement.tells_of_change)
    return statement.has("duration") or happened or (statement.has("former") and not told)


def _only_planned(pair: Pair) -> bool:
    return pair.statement.has("plan") and not pair.note.language.has("plan", pair.note.text)


def _one_of_many(pair: Pair) -> bool:
    """ "I speak Dutch now" takes no other language away."""
    statement, note = pair.statement, pair.note
    if "job" in pair.attributes and statement.has("sideline"):
        return True
    verb = note.language["many"].search(note.text)
    if not verb or pair.names_old_value or statement.ends_something or statement.has("instead"):
        return False
    return bool(pair.common) and all(term.within(verb.span()) for term in pair.common)


def _got_another(pair: Pair) -> bool:
    """ "Got a tablet for work" takes no laptop away."""
    statement = pair.statement
    thing = statement.language.capture("acquired", statement.text)
    if not thing or pair.attributes or pair.names_old_value or statement.has("instead"):
        return False
    return not statement.corrects and any(term.within(thing) for term in pair.only_said)


def _ends_a_part(pair: Pair) -> bool:
    """ "Sold my guitar amp" ends less than the guitar."""
    statement, language = pair.statement, pair.statement.language
    if statement.kind not in ("ended", "done") or pair.names_old_value:
        return False
    said = terms_of(statement.text, language, "ending", "whole_thing")
    common = shared(said, pair.note.terms)
    run = next((run for run in runs(said, statement.text) if common and common[-1] in run), [])
    if run and weight(run[run.index(common[-1]) + 1 :]) >= 1:
        return True
    if statement.kind == "done" and weight(said) - weight(common) >= 2:
        return True
    # So does "deleted the flaky tests", unless it names most of the entry.
    before = [term for term in run if term not in common and term.start > 0 and term.kind == "word"]
    return bool(before) and coverage(pair.note.terms, said) <= 0.5


def _ends_something_of_its_own(pair: Pair) -> bool:
    """ "Arsenal dropped their keeper" is no end of Arsenal."""
    statement, language = pair.statement, pair.statement.language
    verb = language["ends_its_own"].match(statement.text)
    if not (verb and statement.ends_something) or pair.names_old_value:
        return False
    said = terms_of(statement.text, language, "ending", "whole_thing")
    ended = [term for term in said if term.start >= verb.end() and term.kind not in VALUES]
    return bool(ended) and not shared(ended, pair.note.terms)


def _ends_it_at_times(pair: Pair) -> bool:
    """ "No coffee in the evening" leaves the morning's."""
    when = pair.statement.language["at_times"].search(pair.statement.text)
    return bool(when) and pair.opposed and not pair.note.language.has("at_times", pair.note.text)


def _counts_something_else(pair: Pair) -> bool:
    """ "Leo has 2 cavities" gives no age."""
    statement = pair.statement
    said, noted = ([t for t in side if t.kind == "number"] for side in (pair.only_said, pair.only_noted))
    if len(said) != 1 or len(noted) != 1 or pair.names_old_value or not said[0].key.isdigit():
        return False
    counted = next((t for t in pair.only_said if t.start == said[0].end + 1 and t.kind == "word"), None)
    if not counted or statement.language["unit"].match(statement.text, counted.start):
        return False
    return noted[0] == pair.note.terms[-1]


def _is_no_move(pair: Pair) -> bool:
    """ "We moved to Rust" and "I'm in Bruges now" change no address."""
    statement, language = pair.statement, pair.statement.language
    if pair.attributes != {"home"} or pair.common or pair.echoed:
        return False
    if statement.has("technical") or attributes_of(statement.text, language) & language.tools:
        return True
    if statement.project and statement.has("team"):
        return True
    told = statement.announcement or statement.corrects or attributes_of(statement.context, language)
    return statement.has("whereabouts") and not told


def _only_sounds_alike(pair: Pair) -> bool:
    """No word is shared but an attribute's, and the entry has a subject or a value that the statement has not."""
    statement, note = pair.statement, pair.note
    spans = [span for name, span in attribute_spans(note.text, note.language) if name in pair.attributes]
    if (
        not spans
        or pair.attributes.isdisjoint(("home", "job", "car"))
        or any(term.kind not in VALUES and not any(map(term.within, spans)) for term in pair.common)
    ):
        return False
    if statement.old_terms and not pair.names_old_value and not shared(statement.old_terms, note.terms):
        return "home" in pair.attributes and any(term.end <= min(spans)[0] for term in pair.only_noted)
    own_subject = any(term.end <= min(spans)[0] for term in pair.only_noted)
    return own_subject and pair.similarity < _SAME_MATTER


_VETOES = (
    about_someone_else,
    _another_in_that_role,
    _belongs_to_others,
    _about_the_past,
    _only_planned,
    _one_of_many,
    _got_another,
    _ends_a_part,
    _ends_something_of_its_own,
    _ends_it_at_times,
    _counts_something_else,
    _is_no_move,
    _only_sounds_alike,
)


def is_lapse(pair: Pair) -> bool:
    """One occasion on which a prohibition was broken, which is not worth an entry beside it."""
    statement, note = pair.statement, pair.note
    forbids = note.language.has("standing", note.text) and pair.opposed
    once = statement.has("occasion") and not statement.has("for_good") and statement.kind in ("fact", "done")
    return forbids and once and weight(pair.common) >= 1


def names_another_measure(pair: Pair) -> bool:
    """Each side has its own word for what its bare number is: "listens on port 80" and "returns 500"."""
    said = [term for term in pair.only_said if term.kind == "number" and term.key.isdigit()]
    noted = [term for term in pair.only_noted if term.kind == "number"]
    if not (said and noted and pair.common) or pair.names_old_value or pair.common[-1].start > noted[0].start:
        return False
    start = max((term.end for term in shared(pair.statement.terms, pair.note.terms)), default=0)
    return any(start <= term.start < said[0].start for term in pair.only_said) and any(
        pair.common[-1].end <= term.start < noted[0].start for term in pair.only_noted
    )
