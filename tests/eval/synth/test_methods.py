"""Both methods, with a model that reasons by rule: a text gives a fact if it has both of that fact's marks."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from claimsift.cli.synth import app
from claimsift.errors import InputError
from claimsift.eval import evaluate_aggrefact
from claimsift.eval.synth import Example, c2d, d2c, estimate_calls, steps
from claimsift.protocols import Score
from tests.scripted_chat import Refusal, ScriptedModel, chat_server

FILLER = "The rest of this sentence only makes it long enough to count as part of a real document, " * 2
DOCUMENT = " ".join(f"{mark} {FILLER}and so on." for mark in "A1 A2 Xx Xx B1 B2 Yy Yy C1 C2 Zz Zz".split())


def marks(text):
    return re.findall(r"\b[A-C][12]\b", text)


def by_rule(instruction, data):
    if instruction.startswith(steps.FACTS):
        return {"facts": [f"fact {letter}" for letter in re.findall(r"\b[A-C]\b", data["sentence"])]}
    if instruction.startswith(steps.PAIR):
        return {"first": f"{data['fact'][-1]}1", "second": f"{data['fact'][-1]}2"}
    if instruction.startswith(steps.PASSAGE):
        return {"passage": " ".join(data["sentences"])}
    if instruction.startswith(steps.MERGE):
        return {"sentence": " and ".join(data["facts"])}
    if instruction.startswith(steps.SUMMARY):
        return {"sentence": f"summary {marks(data['text'])[0][0]}"}
    needed = marks(data["statement"]) or [data["statement"][-1] + half for half in "12"]
    return {"follows": set(needed) <= set(marks(data["text"]))}


def model(**overrides):
    """`by_rule`, with other replies for the named steps. An override that returns None leaves the rule in force."""

    def script(instruction, data):
        name = next((name for name in overrides if instruction.startswith(getattr(steps, name))), None)
        return (name and overrides[name](data)) or by_rule(instruction, data)

    return ScriptedModel(script=script)


def times_asked(llm, instruction):
    return sum(asked.startswith(instruction) for asked, _ in llm.asked)


def test_c2d_labels_every_subclaim_on_the_passage_and_on_each_near_miss():
    [outcome] = c2d("A and B", llm=model())
    labels = {}
    for example in outcome.examples:
        labels.setdefault(example.doc, []).append(example.label)
    assert [example.claim for example in outcome.examples[:3]] == ["fact A", "fact B", "A and B"]
    assert labels == {
        "A1 A2 B1 B2": [1, 1, 1],
        "A2 B1 B2": [0, 1, 0],
        "A1 B1 B2": [0, 1, 0],
        "A1 A2 B2": [1, 0, 0],
        "A1 A2 B1": [1, 0, 0],
    }


def test_the_estimate_is_exact_for_three_facts_and_no_second_attempts():
    [outcome] = c2d("A, B and C", llm=model())
    assert (len(outcome.examples), outcome.calls) == (7 * 7, estimate_calls("c2d", "A, B and C"))
    [outcome] = d2c(DOCUMENT, llm=model(FACTS=lambda _: {"facts": ["fact A", "fact B", "fact C"]}))
    assert outcome.calls == estimate_calls("d2c", DOCUMENT)


def test_a_pair_with_a_sufficient_half_is_tried_five_times_and_its_fact_left_out():
    llm = model(PAIR=lambda data: data["fact"] == "fact B" and {"first": "B1 B2", "second": "more"})
    [outcome] = c2d("A and B", llm=llm)
    assert times_asked(llm, steps.PAIR) == 1 + 5
    assert {example.claim for example in outcome.examples} == {"fact A"} and "'fact B'" in outcome.notes[0]


def test_one_stray_vote_is_outvoted():
    stray = iter([{"follows": False}])
    llm = model(FOLLOWS=lambda _: next(stray, None))
    assert c2d("A", llm=llm)[0].examples == c2d("A", llm=model())[0].examples
    assert times_asked(llm, steps.PAIR) == 1


def test_a_passage_that_loses_a_sentence_is_written_again():
    lossy = iter([{"passage": "A1 only"}])
    assert c2d("A", llm=model(PASSAGE=lambda _: next(lossy, None)))[0].examples[0] == Example("A1 A2", "A", 1)


def test_a_near_miss_that_still_gives_the_fact_is_never_labelled_0():
    [outcome] = c2d("A", llm=model(PASSAGE=lambda data: {"passage": f"A1 A2 from {len(data['sentences'])}"}))
    assert [example.label for example in outcome.examples] == [1] and len(outcome.notes) == 2


def test_d2c_keeps_the_variants_where_a_fact_fails_and_tries_the_other_chunks():
    [outcome] = d2c(DOCUMENT, llm=model())
    for claim in ("summary A", "fact A"):
        rows = [(" ".join(marks(example.doc)), example.label) for example in outcome.examples if example.claim == claim]
        assert rows == [("A1 A2", 1), ("A2", 0), ("A1", 0), ("B1 B2", 0), ("C1 C2", 0)]
    assert len(outcome.examples) == 30 and all(len(example.doc) >= 500 for example in outcome.examples)


def test_a_summary_holds_only_if_all_its_facts_do():
    [outcome] = d2c(DOCUMENT, llm=model(FACTS=lambda _: {"facts": ["has A1", "has A2"]}))
    on_variant = {example.claim: example.label for example in outcome.examples if marks(example.doc) == ["A2"]}
    assert on_variant == {"has A1": 0, "has A2": 1, "summary A": 0}


def test_bad_documents_and_output_fail_alone():
    llm = model(SUMMARY=lambda data: "B1" in data["text"] and "Gladly!")
    short, partial = d2c(["Too short.", DOCUMENT], llm=llm)
    assert "about 500 words" in short.error and not short.examples
    assert "1 of 3 chunks" in partial.error and len(partial.examples) == 20


def served_by_rule(request):
    return by_rule(request["messages"][0]["content"], json.loads(request["messages"][1]["content"]))


def test_the_command_keeps_finished_rows_through_an_outage(tmp_path):
    claims, out = tmp_path / "claims.txt", tmp_path / "rows.jsonl"
    claims.write_bytes("A\r\n\r\nB and C\r\n".encode("utf-16"))

    def script(request):
        return Refusal(503) if '"B2 C1 C2"' in request["messages"][1]["content"] else served_by_rule(request)

    with chat_server(script) as server:
        arguments = ["c2d", "--claims", str(claims), "--out", str(out), "--llm", "m", "--llm-url", server.url]
        result = CliRunner().invoke(app, arguments)
        again = CliRunner().invoke(app, arguments)
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    assert result.exit_code == 3 and result.stderr.startswith("Expect about") and "line 3: The model" in result.stderr
    assert sorted(row["label"] for row in rows) == [0, 0, 1, 1, 1, 1]
    assert rows[0].keys() == {"dataset", "doc", "claim", "label", "source"}
    assert "--append" in str(again.exception)


def test_the_d2c_command_reads_json_lines_and_writes_to_standard_output(tmp_path):
    (documents := tmp_path / "docs.jsonl").write_text(json.dumps({"doc": DOCUMENT}))
    with chat_server(served_by_rule) as server:
        result = CliRunner().invoke(app, ["d2c", "--doc_path", str(documents), "--llm", "m", "--llm-url", server.url])
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 30)


def test_the_rows_feed_eval_aggrefact(tmp_path):
    class ByMarks:
        def check(self, pairs):
            needed = [{letter + half for letter in re.findall("[AB]", claim) for half in "12"} for _, claim in pairs]
            holds = [need <= set(marks(doc)) for need, (doc, _) in zip(needed, pairs, strict=True)]
            return [Score(support=held, contradiction=0) for held in holds]

    out = tmp_path / "rows.jsonl"
    with chat_server(served_by_rule) as server:
        CliRunner().invoke(app, ["c2d", "--claim", "A and B", "--out", str(out), "--llm", "m", "--llm-url", server.url])
    summary = evaluate_aggrefact(out, checker=ByMarks())
    assert (summary.balanced_accuracy, list(summary.by_dataset)) == (100, ["c2d"])


def test_an_estimate_needs_no_model_and_warns_of_a_long_document(tmp_path):
    (tmp_path / "long.txt").write_text(DOCUMENT * 4)
    example = Path(__file__).parents[3] / "examples/synth/lighthouse.txt"
    result = CliRunner().invoke(app, ["d2c", "--doc_path", str(tmp_path), "--doc_path", str(example), "--estimate"])
    assert result.exit_code == 0 and "LLM calls" in result.stdout
    assert result.stderr.count("Warning") == 1 and "long.txt" in result.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"claim": "A"}\n{"text": "B"}', 'line 2 has no text under "claim"'),
        ('{"claim": "A"}\n{', "line 2.*JSON"),
        ("", "claims.jsonl"),
    ],
)
def test_a_bad_file_is_named_with_its_line(tmp_path, content, message):
    (claims := tmp_path / "claims.jsonl").write_text(content)
    error = CliRunner().invoke(app, ["c2d", "--claims", str(claims)]).exception
    assert isinstance(error, InputError) and re.search(message, str(error))


def test_synthesis_needs_a_model():
    with pytest.raises(InputError, match="--llm MODEL"):
        c2d("A")
