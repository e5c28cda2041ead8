"""What is particular to a language, read from `cues/<code>/`."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from dreamd.consolidation.learning.glossary import Glossary

Cue = Literal[
    "filler",  # carries no subject or value
    "change",  # says that something is different now
    "addition",  # says that it holds besides something else
    "negation",
    "standing",  # says that it holds from now on
    "once",  # says that it holds this one time
    "unsure",  # a supposition, a plan or a joke
    "unchanged",
    "liking",
    "disliking",
    "taste_filler",  # stands around the thing that is liked
    "past",  # "used to"
    "finished",  # stands around a task that is done or dropped
    "forget",  # a request to forget must have one
    "forgetting",  # stands around the thing to forget
    "task_list",  # a heading or file name over to-dos
    "here",  # means the session's project
    "personal",  # is about the person, whatever the project
    "pronoun",
    "ignore",  # the next four are for a dream's instructions
    "focus",
    "keep",
    "topic_filler",
    "next_order",  # between two orders in one clause
    "exception",  # "everything but"
    "manner",  # about how to write, not what
    "abbreviation",  # its full stop ends no sentence
    "boundary",  # between two clauses
    "opening",  # a clause that only sets up the next one
    "lead_in",  # said before the point
    "tail",  # said after it
    "question",
    "open_question",  # a yes does not answer it
    "polite",  # opens an order that is put as a question
    "announcement",  # says that something changed, but not to what
    "correction",  # takes back what was said or assumed
    "occasion",  # ties it to one day
    "reported",  # someone else's words, or words to work on
    "ending",  # "quit", "cancelled"
    "unfinished",  # "not yet"
    "entry_subject",  # opens an entry about the user, and captures their name
    "offer",  # the assistant offers to do something
    "for_good",  # "from now on"
    "task_order",  # asks to put something on a list, or take it off
    "likewise",  # carries a request over to one more thing
    "reminder",  # "don't forget"
    "choice",  # a liking that excludes others
    "equation",  # "X is Y"
    "detail",  # opens a part that only describes the one before
    "taste_verb",  # stands where the thing that is liked would
    "pasted",  # introduces someone else's text
    "leaning",  # a clause that needs the one before it
    "own_subject",
    "yes",
    "no",
    "hedge",  # takes back a yes
    "still",
    "old_value",  # captures `old`
    "new_value",  # captures `new`
    "part",  # between the values of one entry
    "list_separator",
    "conjunction",
    "aside",
    "named",  # follows a relative or a pet, and captures `name`
    "brief",  # holds for a day or a moment, even if it ends something or says "forget"
    "third_party",  # captures a subject who may be someone else
    "about_user",  # opens an entry that has no subject
    "former",  # tells how it was
    "many",  # a verb that may have many objects at once
    "instead",
    "whole_thing",  # follows a thing without narrowing it, as "subscription" does
    "one_instance",  # "that hike"
    "continuing",  # cannot open a clause
    "label",  # opens an entry and says what its value is of
    "at_times",  # narrows it to part of the day or week
    "plan",  # means to, and has not yet
    "sideline",  # a job beside another
    "duration",  # tells how long something has been so
    "memory",  # "from your memory"
    "event",  # something that was done once
    "unit",
    "verb",  # follows a name that opens a clause, as in "Ada runs"
    "technical",  # something that one moves to, and is no place
    "team",  # "we"
    "whereabouts",  # "I'm in Rome"
    "speaker",  # "I", opening a clause
    "due",  # says by when
    "verb_position",  # precedes a verb, which cannot stand in for a value
    "dimension",  # follows or precedes a subject without narrowing it, as in "upload size"
    "possessive",  # joins two nouns into one phrase
    "acquired",  # captures a thing that was got, perhaps beside another
    "condition",  # follows a thing and narrows it, as in "hiking in the rain"
    "framing",  # what follows in the sentence is fiction, or a text's words
    "article",  # precedes a common noun
    "promotion",  # changes a role, and no employer
    "set_aside",  # "forget Docker", which may only drop an idea
    "verb_form",  # ends with a verb
    "trait",  # stays true whatever the person gives up
    "scope",  # precedes what a value is for
    "credential",  # gives a way to log in that masking may have missed
    "role",  # captures what an entry says that the user is
    "someones",  # precedes a role that another person has
    "defunct",  # "is gone", which gives no new value
    "theirs",  # opens a clause about what someone else has
    "daypart",  # "evening", which goes with the weekday before it
    "ends_its_own",  # a subject and a verb of ending, before what that subject ends
    "parting",  # can end a home, a job or a car
    "completed",  # tells of something as done
    "compound",  # filler inside a word, between two of its terms
    "value_position",  # precedes a relative who is the value and not the subject
]
Rewrite = Literal["affirm", "topic", "tidy", "task", "person", "succession"]

CODES = ("en", "zh", "ja")
_PARTS = ("cues", "vocabulary", "rewrites")
_KANA = re.compile(r"[ぁ-ヿ]")
_HAN = re.compile(r"[一-鿿]")


def _members(groups: dict[str, dict[str, str]]) -> list[tuple[tuple[str, str], str]]:
    return [((group, name), pattern) for group, names in groups.items() for name, pattern in names.items()]


class Language:
    def __init__(self, code: str) -> None:
        data = tomllib.loads(cue_file(code))
        self.code = code
        self.full_stop: str = data["full_stop"]
        self.in_project: str = data["in_project"]
        self.to_do: str = data["to_do"]
        self.labelled: str = data["labelled"]
        self.joined: str = data["joined"]
        self.about: str = data["about"]
        edges = r"(?<![a-z0-9_'-])(?:{})(?![a-z0-9_]|-\w|'t)" if data["whole_words"] else "(?:{})"

        def word(pattern: str) -> re.Pattern[str]:
            return re.compile(edges.format(pattern), re.IGNORECASE)

        self._cues = {name: word("|".join(choice)) for name, choice in data["words"].items()}
        self._choices = {
            name: [re.compile(pattern, re.IGNORECASE) for pattern in choice]
            for name, choice in data["patterns"].items()
        }
        for name, choice in data["patterns"].items():
            unnamed = re.sub(r"\(\?P<\w+>", "(?:", "|".join(choice))
            self._cues[name] = re.compile(unnamed, re.IGNORECASE)
        self._rewrites = {
            name: [(re.compile(pattern, re.IGNORECASE), result) for pattern, result in steps]
            for name, steps in data["rewrites"].items()
        }
        # By kind, and the spelling that stands for all others or "".
        values = [((kind, ""), pattern) for kind, pattern in data["values"].items()]
        self.vocabulary = Glossary([*_members(data["names"]), *values], edges)
        self.subjects = Glossary(_members(data["subjects"]), edges)
        # A column's title, and words that speak of it without naming it.
        self.columns = [(word(title), word(said)) for title, said in data["columns"].items()]
        self.tools: set[str] = set(data["tools"]) | (set() if code == "en" else language("en").tools)
        self.attributes = Glossary[str]((data["attributes"] | data["tools"]).items(), edges)

    def __getitem__(self, cue: Cue) -> re.Pattern[str]:
        return self._cues[cue]

    def has(self, cue: Cue, text: str) -> bool:
        return self._cues[cue].search(text) is not None

    def capture(self, cue: Cue, text: str) -> tuple[int, int] | None:
        """Where the first of a cue's patterns that matches finds its group."""
        found = (pattern.search(text) for pattern in self._choices[cue])
        return next((match.span(1) for match in found if match), None)

    def capture_at(self, cue: Cue, text: str, position: int) -> str | None:
        found = (pattern.match(text, position) for pattern in self._choices[cue])
        return next((match[1] for match in found if match), None)

    def rewrite(self, name: Rewrite, text: str) -> str:
        for pattern, result in self._rewrites[name]:
            text = pattern.sub(result, text).strip()
        return text

    @property
    def with_english(self) -> tuple["Language", ...]:
        """English names and numbers turn up in every language."""
        return (self,) if self.code == "en" else (self, language("en"))


def cue_file(code: str) -> str:
    folder = files(__package__) / "cues" / code
    return "\n".join((folder / f"{part}.toml").read_text(encoding="utf-8") for part in _PARTS)


@cache
def language(code: str) -> Language:
    return Language(code)


def language_of(text: str, nearby: Language | None = None) -> Language:
    """Japanese can be written without kana, so the language of the text `nearby` settles such a case."""
    if 8 * (len(_KANA.findall(text)) + len(_HAN.findall(text))) < text.count(" ") * 3 + 1:
        return language("en")
    return language("ja" if _KANA.search(text) or (nearby and nearby.code == "ja") else "zh")
