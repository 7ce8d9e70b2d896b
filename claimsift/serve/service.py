"""The two calls that both servers offer."""

from functools import partial
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, JsonValue, computed_field

from claimsift.agent.pairs import CheckedPair, findings_of, pair_verifier
from claimsift.agent.verifier import Verifier
from claimsift.errors import InputError, ModelError
from claimsift.readers.answers.cell_values import as_document
from claimsift.readers.answers.given_rows import as_row, well_formed
from claimsift.records import Report
from claimsift.serve.batcher import Batcher
from claimsift.settings import Settings

_SERVERS_OWN = {"file", "index", "docs", *Settings.model_fields}
_TRIAL_PAIR = ("The shop closes at dusk. It is small.", "The shop is shut at night.")


class RowRequest(BaseModel):
    """An answer to verify. Other keys come back in the report's metadata."""

    model_config = ConfigDict(
        extra="allow",
        json_schema_extra={"examples": [{"answer": "It is rated IP68.", "context": ["Water resistance: IP54"]}]},
    )
    __pydantic_extra__: dict[str, JsonValue]

    answer: str | None = None
    id: str | int | None = None
    question: str | None = None
    subject: Annotated[str | None, Field(description="What the answer is about.")] = None
    context: Annotated[JsonValue, Field(description="A list of texts, or of {text, id, url, title}.")] = None
    messages: Annotated[JsonValue, Field(description="Chat messages; the last assistant turn is the answer.")] = None
    history: Annotated[JsonValue, Field(description="The turns before the question, as texts or messages.")] = None
    claims: Annotated[list[str] | None, Field(description="The answer's claims, if it is already split.")] = None
    private: Annotated[bool | None, Field(description="Keep it off the web.")] = None
    url: Annotated[str | None, Field(description="Where the answer is published. It is not fetched.")] = None
    metadata: dict[str, JsonValue] | None = None


class PairRequest(BaseModel):
    """A claim, and the document to judge it against."""

    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"doc": "Weight: 187 g", "claim": "It weighs 0.187 kg."}]}
    )

    doc: Annotated[JsonValue, Field(description="A text, a list of texts or a JSON record.")]
    claim: str
    id: JsonValue = None


class ServedReport(Report):
    """The verdicts on one answer."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def feedback(self) -> str:
        """For the model that wrote the answer: each failing claim and what the sources say. Empty if none fails."""
        return super().feedback


class Service:
    """Its calls raise InputError for an unusable request, and BusyError if `max_queue` others wait."""

    def __init__(self, verifier: Verifier, max_queue: int) -> None:
        self.verifier, size = verifier, verifier.settings.batch_size
        # One judge serves both calls, since a chosen one may fill the GPU.
        self._check_pairs = partial(findings_of, pair_verifier(verifier.settings, verifier.engine.weigher))
        self._rows = Batcher(verifier.verify_many, size, max_queue)
        self._pairs = Batcher(self._check_pairs, size, max_queue)

    def load(self) -> None:
        """Load the models. A trial then loads the rest, and shows that a chosen judge works."""
        self.verifier.engine.load()
        [trial] = self._check_pairs([_TRIAL_PAIR])
        if trial.error:
            raise ModelError(trial.error)

    async def verify(self, request: RowRequest) -> ServedReport:
        others = list(request.model_extra or {})
        if refused := [name for name in others if name.replace("-", "_") in _SERVERS_OWN]:
            raise InputError(
                f"A request cannot set {_listed(refused)}. Sources, models and settings are chosen when the server "
                "starts. If it is data of your own, put it under 'metadata'."
            )
        if request.answer is None and request.messages is None:
            raise InputError("There is nothing to verify. Give an 'answer', or a list of chat 'messages'.")
        row = as_row(dict(request))
        if row.error:
            raise InputError(row.error)
        report = ServedReport(**dict(await self._rows.submit(row)))
        if others:
            report.notes.append(f"Not read, and only kept in the metadata: {_listed(others)}.")
        return report

    async def check(self, request: PairRequest) -> CheckedPair:
        if not isinstance(request.doc, str | list | dict) or not request.claim.strip():
            raise InputError("There is nothing to check. Give text as both 'doc' and 'claim'.")
        finding = await self._pairs.submit((as_document(request.doc), request.claim))
        return CheckedPair(id=well_formed(request.id), **dict(finding))


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names))
