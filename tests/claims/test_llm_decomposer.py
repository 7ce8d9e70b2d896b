import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimsift import Verifier
from claimsift.claims.llm_claims import numbers
from claimsift.claims.llm_decomposer import LlmDecomposer
from claimsift.claims.splitter import Splitter
from claimsift.records import Row
from tests.scripted_chat import Refusal, chat_server, llm_saying

ANSWER = "Happy to help! The Aurora X2 weighs **187** g and looks great. It has no NFC."
WEIGHT = (1, "The Aurora X2 weighs 187 g.", "187 g")
LOOKS = (1, "The Aurora X2 looks great.", "looks great", True)
NFC = (2, "The Aurora X2 has no NFC.", "no NFC")


def drafts(*claims):
    fields = ("sentence", "claim", "quote", "opinion")
    return {"claims": [{"opinion": False, **dict(zip(fields, claim, strict=False))} for claim in claims]}


def split(reply, answer=ANSWER, **fields):
    return LlmDecomposer(llm_saying(reply)[1], Splitter()).decompose([Row(answer=answer, **fields)])[0]


def spans(found, answer=ANSWER):
    return [answer[slice(*claim.span)] for claim in found.claims]


def texts(found):
    return [claim.text for claim in found.claims]


def test_claims_come_in_order_with_narrow_spans_and_nothing_unseen():
    found = split(drafts(NFC, LOOKS, WEIGHT, WEIGHT))
    assert texts(found) == [WEIGHT[1], LOOKS[1], NFC[1]]
    assert spans(found) == ["187** g", "looks great", "no NFC"]
    assert [claim.subjective for claim in found.claims] == [False, True, False]
    assert {claim.subject for claim in found.claims} == {"Aurora X2"}
    assert [skipped.text for skipped in found.skipped] == ["Happy to help!"]
    assert (found.notes, found.usage) == ([], {"llm_calls": 1})


def test_a_wrong_sentence_number_or_quote_is_put_right():
    found = split(drafts((7, WEIGHT[1], "its mass"), LOOKS, (1, NFC[1], "No NFC.")))
    assert spans(found) == ["weighs **187** g", "looks great", "no NFC"]


def test_a_quote_is_not_found_inside_a_longer_number():
    answer = "The Tarn pump moves 15.5 l a minute and weighs 5 kg."
    found = split(drafts((1, "The Tarn pump weighs 5 kg.", "5")), answer)
    assert (answer.index("5 kg"), answer.index(" kg")) in [claim.span for claim in found.claims]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("The Aurora X2 weighs 178 g.", "the number 178"),
        ("The Aurora X2 weighs two hundred g.", "the number 200"),
        ("Penguins nest on cold southern beaches.", "not the answer's"),
        ("The Aurora X2 does not weigh 187 g.", "does not say that"),
    ],
)
def test_a_claim_that_the_answer_does_not_make_gives_way_to_the_built_in_one(bad, reason):
    found = split(drafts((1, bad, "187 g"), LOOKS, NFC))
    assert bad not in texts(found) and reason in found.notes[0]
    assert "187" in found.claims[0].text and "built-in" in found.claims[0].notes[0] and len(found.claims) == 3


def test_the_question_lends_its_names_but_not_its_figures():
    answer, question = "It holds two litres.", "Does the Tarn 7 hold 3 litres?"
    reply = drafts((1, "The Tarn 7 holds 2 litres.", "two litres"), (1, "The Tarn 7 holds 3 litres.", "litres"))
    assert texts(split(reply, answer, question=question)) == ["The Tarn 7 holds 2 litres."]


def test_what_the_model_leaves_out_is_filled_in():
    found = split(drafts(LOOKS))
    assert len(found.claims) == 3 and "187" in found.claims[0].text and "NFC" in found.claims[2].text


def test_a_figure_cannot_pass_as_an_opinion():
    assert not split(drafts((*WEIGHT, True), LOOKS, NFC)).claims[0].subjective


def test_broken_output_is_retried_once_and_then_the_built_in_splitter_stands():
    found = split('{"claims": [{"sentence": 1,')
    assert found.claims == Splitter().decompose([Row(answer=ANSWER)])[0].claims
    assert found.usage == {"llm_calls": 2} and "built-in splitter" in found.notes[0] and found.error is None


def test_a_refusal_costs_no_call():
    found = split(drafts(WEIGHT), "I don't have information about that.")
    assert found.abstained and not found.claims and not found.usage


def test_a_long_answer_goes_in_parts_that_keep_its_opening():
    model, llm = llm_saying(lambda _, data: drafts(*((int(n), text, "") for n, text in data["sentences"].items())))
    answer = "Edda Lindqvist is a conductor. " + " ".join(f"She toured in {year}." for year in range(1980, 1990))
    [found] = LlmDecomposer(llm, Splitter()).decompose([Row(answer=answer)])
    assert len(found.claims) == 11 and len(model.asked) == 2
    assert model.asked[1][1]["earlier_text"].startswith("Edda Lindqvist")


def test_given_claims_keep_their_text_and_order_and_only_sound_rewrites_stand():
    claims = ["It has no NFC.", "The phone weighs 187 g.", "It weighs 187 g.", "It has no NFC."]
    rewrites = [NFC[1], WEIGHT[1], "The Aurora X2 weighs little.", "The Aurora X2 has NFC."]
    found = split({"claims": rewrites}, claims=claims)
    assert texts(found) == claims and len(found.notes) == 2
    assert [claim.resolved_text for claim in found.claims[:2]] == rewrites[:2]
    assert "187" in found.claims[2].resolved_text and "no NFC" in found.claims[3].resolved_text
    assert "not 4" in split({"claims": rewrites[:1]}, claims=claims).notes[0]


pieces = st.lists(st.sampled_from([*ANSWER.split(), "99", "not", "(", "\\", ""]), max_size=6).map(" ".join)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(-1, 3), pieces, pieces, st.booleans()), max_size=4))
def test_whatever_the_model_says_no_number_is_invented_or_lost(claims):
    found = split(drafts(*claims))
    assert not any("99" in text for text in texts(found))
    assert any("187" in claim.text and not claim.subjective for claim in found.claims)
    assert all(spans(found)) and found.claims == sorted(found.claims, key=lambda claim: claim.span)


@pytest.mark.parametrize("failing_step", ["sentences", "tried"])
def test_an_outage_is_an_error_and_never_a_verdict(failing_step):
    def script(request):
        return Refusal(503) if f'"{failing_step}"' in request["messages"][1]["content"] else drafts(WEIGHT)

    with chat_server(script) as server:
        report = Verifier(llm="m", llm_url=server.url).verify(WEIGHT[1], context=["The Aurora X2 weighs 200 g."])
    assert report.has_errors and not any(claim.verdict for claim in report.claims)
    assert "503" in (report.error or report.claims[0].error)


def test_the_models_claims_are_judged_like_any_others():
    model, _ = llm_saying(
        lambda _, data: drafts(WEIGHT, LOOKS, NFC) if "sentences" in data else {"query": data["claim"]}
    )
    report = Verifier(llm=model).verify(ANSWER, context=["# Aurora X2\nWeight: 200 g\nNFC: No"])
    assert [claim.verdict for claim in report.claims] == ["refuted", "no_evidence", "supported"]
    assert report.run.models["llm"] == "ScriptedModel" and report.run.usage["llm_calls"] >= 3


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The X2 holds 1,200 songs and two films [3].", "2 1200"),
        ("Twenty-five of them cost 1.50 million, and one is in the first half.", "25 1.5 1000000"),
        ("It runs version 5.7.1.", "5 7.1"),
    ],
)
def test_numbers_are_spelled_one_way(text, found):
    assert numbers(text) == set(found.split())
