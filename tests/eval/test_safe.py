import pytest

from claimsift import Passage, load_reports
from claimsift.errors import InputError
from claimsift.eval import evaluate_safe
from claimsift.eval.relevance import linked_to_prompt
from claimsift.models.encoder import load_encoder
from claimsift.records import Claim, Row
from claimsift.settings import load_settings
from tests.eval.parts import BROKEN, YES, ByWord
from tests.scripted_chat import ScriptedModel

ROW = {
    "prompt": "What is Skerry Light?",
    "response": "Skerry Light is a lighthouse. Skerry Light is a prison. Bananas are rich in potassium.",
}


class Library:
    def __init__(self):
        self.queries = []

    def retrieve(self, queries):
        self.queries += [query.text for query in queries]
        return [[Passage(text="Skerry Light is a lighthouse on an island.")] for _ in queries]


def score(rows, **options):
    return evaluate_safe(rows, **{"retrievers": [Library()], "checker": ByWord(lighthouse=YES, ruin=BROKEN)} | options)


def chat(relevance):
    return ScriptedModel(script=lambda instruction, data: relevance(data) if "prompt" in data else "no JSON", asked=[])


def test_irrelevant_claims_are_counted_and_listed_but_never_searched(tmp_path):
    library = Library()
    summary = score([ROW], k=4, retrievers=[library], trail=tmp_path / "trail.jsonl")
    assert (summary.supported, summary.not_supported, summary.irrelevant) == (1, 1, 1)
    assert (summary.supported_share, summary.f1_at_k) == (0.5, pytest.approx(1 / 3))
    assert library.queries and "potassium" not in " ".join(library.queries)
    [report] = load_reports(tmp_path / "trail.jsonl")
    assert [(part.reason, "potassium" in part.text) for part in report.skipped] == [("irrelevant", True)]


def test_a_refusal_scores_zero_and_a_response_with_an_error_is_not_scored():
    rows = [
        ROW | {"model": "a", "response": "Skerry Light is a lighthouse."},
        ROW | {"model": "a", "response": "Skerry Light is a lighthouse. Skerry Light is a ruin."},
        ROW | {"model": "b", "response": "I don't have information about that."},
    ]
    summary = score(rows, k=1)
    found = {name: (own.f1_at_k, own.supported_share, own.scored) for name, own in summary.by_model.items()}
    assert found == {"a": (1, 1, 1), "b": (0, None, 1)}
    assert (summary.f1_at_k, summary.errors) == (0.5, 1)


def test_an_llm_decides_relevance():
    summary = score([ROW], llm=chat(lambda data: {"relevant": ["lighthouse" in claim for claim in data["claims"]]}))
    assert (summary.supported, summary.not_supported, summary.irrelevant) == (1, 0, 2)


def test_unusable_output_falls_back_to_the_rule_with_a_note(tmp_path):
    assert score([ROW], llm=chat(lambda data: {"relevant": [False]}), trail=tmp_path / "trail.jsonl").irrelevant == 1
    [report] = load_reports(tmp_path / "trail.jsonl")
    assert any("built-in relevance rule" in note for note in report.notes)


def test_an_outage_of_the_llm_is_an_error_and_no_score():
    def down(data):
        raise RuntimeError("down")

    summary = score([ROW], llm=chat(down))
    assert (summary.errors, summary.f1_at_k, summary.irrelevant) == (1, None, 0)


def test_the_rule_follows_likeness_names_and_pronouns():
    sentences = {
        "Air scatters sunlight.": True,
        "Shorter wavelengths scatter more, as Rayleigh showed.": True,
        "The stock market fell on Monday.": False,
        "In 1904 a Nobel Prize went to Rayleigh.": True,
        "He owned a dairy farm.": True,
    }
    answer = " ".join(sentences)
    claims = [Claim(text=text, span=(answer.index(text), answer.index(text) + 2)) for text in sentences]
    row = Row(answer=answer, question="Why is the sky blue?")
    assert linked_to_prompt(row, claims, load_encoder(load_settings())) == list(sentences.values())


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ({"response": "A."}, {}, "Row 1 has no column 'prompt'.*prompt, question"),
        (ROW, {"k": 0}, "k is 0"),
        (ROW, {"retrievers": []}, "Give --web, --index or --docs"),
    ],
)
def test_bad_input(row, options, message):
    with pytest.raises(InputError, match=message):
        score([row], **options)
