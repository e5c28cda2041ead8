"""Signs that a rewrite would lose what is still true. The entry then stays, beside what was said.

The networks and the inference model are as sure of these rewrites as of right ones, so no score counts here.
"""

from collections.abc import Sequence

from dreamd.consolidation.learning.language import Language
from dreamd.consolidation.learning.pairs import Pair
from dreamd.consolidation.learning.subjects import attribute_spans, attributes_of
from dreamd.consolidation.learning.terms import VALUES, Term, missing, runs, shared, terms_of, weight


def risks_a_fact(pair: Pair, body: str) -> bool:
    """`body` is what the entry would become."""
    if pair.statement.ends_something and not pair.names_old_value and _ends_one_kind(pair):
        return True
    if _leaves_the_person(pair) or _has_another_scope(pair):
        return True
    if not body:
        return _ends_a_detail(pair)
    if pair.statement.has("defunct") and pair.clashing_values:
        # "The 17 bus is gone" says nothing of the 42.
        return True
    return _narrows_the_subject(pair) or _drops_more(pair, body) or _misplaces_the_value(pair, body)


def _narrows_the_subject(pair: Pair) -> bool:
    """ "Audit logs" are not all logs, and "car insurance" is no car."""
    statement, note, language = pair.statement, pair.note, pair.statement.language
    if note.entry.columns or pair.names_old_value or statement.ends_something:
        return False
    spans = [span for name, span in attribute_spans(statement.text, language) if name in pair.attributes]
    known = _setting(pair)
    plain = terms_of(statement.text, language, "dimension", "here")
    new = [term for term in missing(pair.only_said, known) if term in plain or term.kind in VALUES]
    both = shared(statement.terms, note.terms)
    words = [term for term in statement.terms if term.kind not in VALUES]
    for phrase in _phrases(words, statement.text, language):
        if any(term in both or (term not in new and any(map(term.within, spans))) for term in phrase):
            # A value that opens with the subject was cut too wide.
            value = None if phrase[0] in both and phrase[0].within(statement.new_span) else statement.new_span
            narrowing = [term for term in phrase if term in new and not term.within(value)]
            # With nothing new after them, those words are the new value.
            return weight(narrowing) >= 1 and any(term.start >= phrase[-1].end for term in new)
    return False


def _setting(pair: Pair) -> Sequence[Term]:
    """What the entry may leave unsaid: its project and its headings, but for ones like "Notes"."""
    projects = " ".join(sorted(pair.cast.projects_in(pair.statement.text)))
    return terms_of(f"{pair.note.setting}; {projects}", pair.note.language, "forgetting")


def _leaves_the_person(pair: Pair) -> bool:
    """Giving up cats ends no allergy to them, and an employer's move ends no job."""
    statement, note = pair.statement, pair.note
    if statement.ends_something and note.language.has("trait", note.text):
        return not statement.has("trait")
    unspoken = attributes_of(note.text, note.language) - pair.attributes
    if statement.ends_something and not (statement.denied or unspoken.isdisjoint(("home", "job", "car"))):
        # "Cancelled Lisbon" is about a trip.
        return not (statement.has("parting") or pair.attributes)
    if not (statement.has("third_party") and note.language.has("about_user", note.text)):
        return False
    return not unspoken.isdisjoint(("home", "job")) and not pair.clashing_values


def _has_another_scope(pair: Pair) -> bool:
    """Both the value and what it is for differ: "16 GB of RAM" and "500 GB of disk"."""

    def scopes(terms: Sequence[Term], text: str, language: Language) -> set[str]:
        found = (language["scope"].search(text[: t.start]) for t in terms[1:] if t.kind not in VALUES)
        return {match[0].split()[0].lower() for match in found if match}

    statement, note = pair.statement, pair.note
    if pair.names_old_value or not pair.attributes.isdisjoint(("home", "job")):
        return False
    plain = terms_of(statement.text, statement.language, "dimension")
    said = scopes([term for term in pair.only_said if term in plain], statement.text, statement.language)
    return not said.isdisjoint(scopes(pair.only_noted, note.text, note.language))


def _phrases(terms: Sequence[Term], text: str, language: Language) -> list[list[Term]]:
    return runs(terms, language["possessive"].sub(lambda mark: " " * len(mark[0]), text))


def _drops_more(pair: Pair, body: str) -> bool:
    """More of the entry goes than the statement puts in its place."""
    note = pair.note
    before, after = terms_of(note.entry.body, note.language), terms_of(body, note.language)
    gone = [term for term in missing(missing(before, after), pair.statement.terms) if term.start]
    come = missing(after, before)
    details = [run for run in runs(gone, note.entry.body) if any(map(_is_specific, run))]
    return len(details) > max(len(runs(come, body)), 1) or weight(gone) - weight(come) >= 3


def _ends_a_detail(pair: Pair) -> bool:
    """The end of Celery is not the end of "Runs Django with Celery"."""
    note = pair.note
    if not pair.common:
        return False
    subject = note.language.capture("entry_subject", note.text)
    lead = [t for t in pair.only_noted if 0 < t.start < pair.common[0].start and not t.within(subject)]
    if note.language.has("whole_thing", note.text[: pair.common[0].start]) and pair.common[0].kind == "name":
        # A membership at FitHub ends with FitHub.
        return False
    label = note.language["label"].match(note.text)
    if (
        label
        and pair.common[-1] == note.terms[-1]
        and all(t.within(label.span()) and t.kind == "word" for t in lead)
    ):
        # "Code review is in Gerrit" says nothing without Gerrit.
        return False
    words = [term for term in lead if term.kind == "word"]
    plain = terms_of(note.text, note.language, "dimension")
    nouns = [t for t in words if t in plain and not note.language.has("verb_form", note.text[: t.end])]
    attached = bool(nouns) and note.language["condition"].match(note.text, nouns[-1].end)
    return any(term.kind == "name" for term in lead) or weight(words) >= 2 or bool(attached)


def _ends_one_kind(pair: Pair) -> bool:
    """ "Red meat" is not all meat, and "Redis for queues" is not Redis for caching."""
    statement, text, language = pair.statement, pair.statement.text, pair.statement.language
    both = shared(statement.terms, pair.note.terms)
    plain = terms_of(text, language, "ending", "whole_thing", "dimension", "here")
    known = _setting(pair)
    own = [term for term in missing(pair.only_said, known) if term in plain and term.kind not in VALUES]
    if not both or pair.note.entry.columns:
        return False
    if language.code != "en":
        lead = [term for term in own if term.end <= both[0].start]
        owned = lead and language["possessive"].fullmatch(text, lead[-1].end, both[0].start)
        return bool(owned or weight(lead) >= 1) and weight(pair.only_noted) >= 1
    if any(term.start > both[-1].end for term in own) and language["condition"].match(text, both[-1].end):
        return True
    starts = {term.start for term in both}
    return any(term.end + 1 in starts and not _is_verb(term, pair) for term in own)


def _misplaces_the_value(pair: Pair, body: str) -> bool:
    """The new value would take a place in the entry that it does not have in the statement."""
    statement, note, language = pair.statement, pair.note, pair.statement.language
    before, after = terms_of(note.entry.body, note.language), terms_of(body, note.language)
    old, new = missing(before, after), shared(pair.only_said, after)
    if not old or not new or note.entry.columns or pair.names_old_value:
        return False
    if statement.has("promotion") and any(term.kind == "name" for term in old):
        return language.has("condition", note.entry.body[max(old[-1].start - 5, 0) : old[-1].end])
    if _has_another_subject(pair, new[0]) or _counts_it(pair, new[0], old[0], before):
        return True
    verb = statement.text[new[-1].end :].split()[:1]
    if new[0] == statement.terms[0] and verb == note.entry.body[: old[0].start].split()[-1:] != []:
        # The subject of "the client uses" is no object of "the team uses".
        return not language.has("equation", note.text)
    if old[0].kind != "name" or new[0].kind != "word" or not pair.attributes - language.tools:
        return False
    # "A bigger flat" is no town, and "to work" is no car.
    common_noun = language.has("article", statement.text[: new[0].start]) and not any(
        term.start == new[-1].end + 1 for term in shared(statement.terms, before)
    )
    others = pair.attributes | language.tools
    spans = [span for name, span in attribute_spans(statement.text, language) if name not in others]
    named = not note.language.has("article", note.entry.body[: old[0].start])
    return (common_noun and named) or any(map(new[0].within, spans))


def _has_another_subject(pair: Pair, value: Term) -> bool:
    """All that precedes the value is new to the entry: "our house is 100 years old"."""
    lead = [term for term in pair.statement.terms if term.end <= value.start]
    plain = terms_of(pair.statement.text, pair.statement.language, "dimension", "here")
    known = _setting(pair)
    own = [t for t in missing(pair.only_said, known) if t in lead and t.kind not in VALUES]
    return own == lead and weight(t for t in own if t in plain and not _is_verb(t, pair)) >= 1


def _counts_it(pair: Pair, new: Term, old: Term, terms: Sequence[Term]) -> bool:
    """ "4 nodes" is not "Node 20"."""
    counted = [term for term in pair.statement.terms if term.start == new.end + 1]
    numbered = [term for term in terms if term.end + 1 == old.start]
    return new.kind == old.kind == "number" and bool(shared(counted, numbered))


def _is_verb(term: Term, pair: Pair) -> bool:
    text, language = pair.statement.text, pair.statement.language
    return language.has("verb_position", text[: term.start]) or language.has("verb_form", text[: term.end])


def _is_specific(term: Term) -> bool:
    return term.kind == "name" or term.kind in VALUES
