"""Which column plays which role. Every command that takes rows finds its columns here."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from claimsift.errors import InputError
from claimsift.readers.answers.cell_values import as_list, is_blank
from claimsift.readers.catalogue import key_of

# The usual names of each column. Names before a semicolon win over those after it.
RESPONSE = (
    "answer; response actual_output output completion generation generated_answer generated_text prediction "
    "model_output model_response llm_output llm_response"
)
DESCRIPTION = "description product_description long_description body_html"
ANSWER = f"{RESPONSE}; {DESCRIPTION}; text content summary body short_description"
ID = "id; sku; variant_sku; row_id; uid; uuid; product_id; item_id"
SUBJECT = "subject; product_name; name; product_title; title; model_name; model; product; topic"
QUESTION = "question; user_input; query; input; prompt"
CONTEXT = "retrieved_contexts retrieval_context contexts; context"  # deepeval's `context` is only the ideal one
DOC = "doc; document; context; evidence"
CLAIM = "claim; statement; hypothesis"

_NOT_SUBJECT_IN_CHAT = ("name", "model", "modelname")  # there they name the test case or the LLM
_LISTED_COLUMNS = 60


def keys_of(names: str) -> set[str]:
    return set(map(key_of, names.replace(";", " ").split()))


@lru_cache(maxsize=4096)
def column_key(column: Any) -> str:
    """Case, spaces and punctuation do not count, nor does the number that tells two like columns apart."""
    return key_of(re.sub(r" \(column \d+\)$", "", str(column)))


def listed(columns: Iterable[Any]) -> str:
    return ", ".join(repr(str(column)[:60]) for column in list(columns)[:_LISTED_COLUMNS]) or "none"


_RESPONSE_KEYS = keys_of(RESPONSE)
_CHAT_KEYS = (_RESPONSE_KEYS | keys_of(QUESTION) | {"messages"}) - {"answer"}


@dataclass(frozen=True)
class Roles:
    """The columns that a command reads. A column plays one role, the first that wants it."""

    names: Mapping[str, str]  # for each role, its usual names
    main: tuple[str, ...]  # a table with none of these roles is not meant for the command
    given: Mapping[str, str] = field(default_factory=dict)  # the columns that the user named
    flagged: tuple[str, ...] = ()  # the roles that have a flag such as --id-column

    @cached_property
    def _ranks(self) -> dict[str, list[set[str]]]:
        return {role: [keys_of(rank) for rank in names.split(";")] for role, names in self.names.items()}

    @cached_property
    def _keys(self) -> dict[str, set[str]]:
        usual = {role: keys_of(names) for role, names in self.names.items()}
        return usual | {role: {key_of(column)} for role, column in self.given.items()}

    def name_of(self, role: str) -> str:
        return self.given.get(role) or self.names[role].split(";")[0].split()[0]

    def known_keys(self, *roles: str) -> set[str]:
        """The keys of the names that these roles go by, or that any does."""
        return set().union(*(self._keys[role] for role in roles or self.names))

    def find(self, fields: Mapping[str, Any], place: str) -> dict[str, str]:
        """The column for each role that has one. Raises if two columns have an equal right to a role."""
        keys = {column: column_key(column) for column in fields}
        columns = {}
        for role, wanted in self.given.items():
            if matches := [wanted] if wanted in fields else [c for c in fields if keys[c] == key_of(wanted)]:
                columns[role] = matches[0]
        for role in (role for role in self.names if role not in self.given):
            free = {column: key for column, key in keys.items() if column not in columns.values()}
            matches = self._best(role, _eligible(role, free, fields, set(keys.values())))
            if len(matches) > 1:
                remedy = f"Name one with --{role}-column" if role in self.flagged else "Rename one"
                choices = " or ".join(map(repr, matches))
                raise InputError(
                    f"{place}: the {role} could be in {choices}. The columns are {listed(fields)}. {remedy}."
                )
            if matches:
                columns[role] = matches[0]
        return columns

    def values(self, fields: Mapping[str, Any], place: str) -> dict[str, Any]:
        return {role: fields[column] for role, column in self.find(fields, place).items()}

    def _best(self, role: str, keys: Mapping[str, str]) -> list[str]:
        ranked = ([column for column, key in keys.items() if key in rank] for rank in self._ranks[role])
        return next(filter(None, ranked), [])


def _eligible(role: str, free: dict[str, str], fields: Mapping[str, Any], present: set[str]) -> dict[str, str]:
    """Of the free columns and their keys, those that could play the role in a row such as this."""
    is_chat_log = "sku" not in present and not present.isdisjoint(_CHAT_KEYS)
    if role == "subject" and is_chat_log:
        return {column: key for column, key in free.items() if key not in _NOT_SUBJECT_IN_CHAT}
    if role == "answer" and any(key == "messages" and as_list(fields[column]) for column, key in free.items()):
        return {column: key for column, key in free.items() if key in _RESPONSE_KEYS}  # its `summary` is no answer
    if role == "context":  # an export has all its columns of contexts, and fills one
        return {column: key for column, key in free.items() if not is_blank(fields[column])}
    return free


PAIRS = Roles({"claim": CLAIM, "doc": DOC, "id": "id"}, main=("claim",))
