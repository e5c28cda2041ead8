"""Turns what was said into an entry that reads on its own. It only drops and conjugates: no word is invented."""

import re

from dreamd.consolidation.learning.language import Language
from dreamd.consolidation.learning.notes import Note
from dreamd.consolidation.learning.statements import Statement
from dreamd.consolidation.learning.terms import terms_of

_QUOTED = re.compile(r'("[^"]*"|“[^“”]*”|「[^「」]*」|`[^`]*`)')


def entry_text(statement: Statement, name_project: bool = True) -> str:
    language, text = statement.language, statement.whole or statement.text
    if statement.announcement and statement.whole == statement.text and len(statement.terms) < 2:
        text = language.joined.format(first=statement.announcement, second=text)
    project = statement.project if name_project and _is_for_project(statement) else None
    if project:
        text = language["here"].sub("", text, count=1).replace(" ,", ",").strip(" ,、，") or text
    text = _outside_quotations(text, language)
    if project and project.lower() not in text.lower():
        opening = (
            text[0].lower()
            if re.match(r"(?:The|We|All|Always|Never|Use|Every|Don't|No)\b", text)
            else text[0]
        )
        return language.in_project.format(project=project, text=opening + text[1:]) + language.full_stop
    return _capitalised(text, language) + language.full_stop


def names_a_task(statement: Statement) -> bool:
    """ "I try to plan ahead" is about tasks, but leaves nothing to put on a list."""
    language = statement.language
    if not terms_of(statement.text, language, "task_order", "finished"):
        return False
    return not language["speaker"].match(language.rewrite("task", statement.text)) or statement.has("due")


def task_text(statement: Statement, labelled: bool) -> str:
    language = statement.language
    task = _outside_quotations(language.rewrite("task", statement.text), language)
    return (
        language.labelled.format(label=language.to_do, text=task)
        if labelled
        else _capitalised(task, language)
    )


def taste_text(statement: Statement, note: Note) -> str:
    """Keeps the old entry's closing remark in brackets, which is mostly a category."""
    language, body = statement.language, note.entry.body
    asides = [aside[0] for aside in note.language["aside"].finditer(body) if aside.end() >= len(body) - 1]
    text = entry_text(statement).removesuffix(language.full_stop) + "".join(asides) + language.full_stop
    return in_place_of(note, statement, text)


def in_place_of(note: Note, statement: Statement, text: str) -> str:
    """With the old entry's name for the user, if it opens with one, and its way of ending."""
    body, language = note.entry.body, statement.language
    name = note.language.capture_at("entry_subject", body, 0)
    unnamed = language.code != "en" or re.match(
        r"(?:\w+ly,? |now )?i\b|im\b|ive\b", statement.whole, re.IGNORECASE
    )
    if name and unnamed and note.language is language and name.strip(" は").removesuffix("さん") not in text:
        text = name + text[0].lower() + text[1:] if language.code == "en" else name + text
    return text if body.rstrip("*_").endswith((".", "。")) else text.removesuffix(language.full_stop)


def _is_for_project(statement: Statement) -> bool:
    if statement.kind not in ("rule", "fact", "change", "ended"):
        return False
    return statement.has("here") or not statement.has("personal")


def _outside_quotations(text: str, language: Language) -> str:
    quotations = iter(_QUOTED.findall(text))
    rewritten = language.rewrite("person", language.rewrite("tidy", _QUOTED.sub("\0", text)))
    for term in terms_of(rewritten, language):
        if term.kind == "weekday" and rewritten.startswith(term.key, term.start):
            rewritten = rewritten[: term.start] + term.key.title() + rewritten[term.start + len(term.key) :]
    return " ".join(re.sub("\0", lambda _: next(quotations, ""), rewritten).split()) or text


def _capitalised(text: str, language: Language) -> str:
    """A name such as `etc/app.toml` or iPhone keeps its case."""
    plain_word = language.code == "en" and re.match(r"[a-z']+(?:[ ,:]|$)", text)
    return text[0].upper() + text[1:] if plain_word else text
