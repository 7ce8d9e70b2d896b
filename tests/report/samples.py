"""Reports about invented products, built without any model."""

from claimsift.gate import apply_gate
from claimsift.records import Citation, Claim, Detail, Evidence, Report, Run, Skipped, Summary
from claimsift.settings import Settings

LINK = "https://aurora.example/x2"
HOSTILE = "</script><img src=x onerror=window.hacked=1><!--<script>[bold]\x1b[2J\x9b\u202e\"'&amp;{{data}}$data"


def quote(text, location="", stance="supports", url=LINK, title="Aurora X2"):
    return Evidence(source="specs/x2.html", url=url, title=title, location=location, quote=text, stance=stance)


def claim(answer, words, text, verdict, reason, *evidence, **fields):
    start = answer.index(words)
    span = (start, start + len(words))
    return Claim(text=text, span=span, verdict=verdict, reason=reason, evidence=list(evidence), **fields)


def finish(gate=("refuted",), **fields):
    report = Report(run=Run(version="0.1.0", models={"checker": "example/judge"}), **fields)
    report.summary = Summary.of(report.claims)
    apply_gate(report, Settings(fail_on=list(gate)))
    return report


def wrong(id="00123", gate=("refuted",)):
    answer = "Hello! 📱 The Aurora X2 weighs 187 g, is rated IP68, has a periscope lens and is perfect for gaming."
    claims = [
        claim(answer, "187 g", "The Aurora X2 weighs 187 g.", "supported", "value_matches", quote("187 g", "Weight")),
        claim(
            answer,
            "IP68",
            "The Aurora X2 is rated IP68.",
            "refuted",
            "value_differs",
            quote("IP54", "Body > Water resistance", "refutes"),
            explanation="The answer says IP68; the source says IP54.",
            correction="IP54",
            decided_by="values",
            support=0.0,
            contradiction=1.0,
            queries=["Aurora X2 water resistance rating"],
        ),
        claim(answer, "periscope lens", "The Aurora X2 has a periscope lens.", "no_evidence", "source_silent"),
        claim(answer, "perfect for gaming", "The Aurora X2 is perfect for gaming.", "no_evidence", "subjective"),
    ]
    return finish(
        gate,
        id=id,
        answer=answer,
        subject="Aurora X2",
        claims=claims,
        skipped=[Skipped(text="Hello!", span=(0, 6), reason="greeting")],
        suggestion=answer.replace("IP68", "IP54"),
        metadata={"seller": "Café Nord"},
    )


def half_fixed():
    """Two claims are refuted, and the suggestion corrects one."""
    report = wrong()
    report.claims[2].verdict, report.claims[2].reason = "refuted", "marked_absent"
    return finish(**report.model_dump(exclude={"run"}))


def right(id="right"):
    answer = "The Aurora X2 has a 4500 mAh battery."
    claims = [claim(answer, "4500 mAh", answer, "supported", "value_matches", quote("4500 mAh", "Battery"))]
    return finish(id=id, answer=answer, subject="Aurora X2", claims=claims, metadata={"shop": "Fjord"})


def unknown(id="unknown", gate=("refuted",)):
    answer = "The Borealis Z9 has NFC."
    about = {"subject": "Borealis Z9", "explanation": "No source is about Borealis Z9. Nearest: Borealis Z8."}
    return finish(
        gate, id=id, answer=answer, claims=[claim(answer, "NFC", answer, "no_evidence", "unknown_subject", **about)]
    )


def invented(id="invented", gate=("ungrounded",)):
    answer = "You can cancel at any time. It may take a day. We offer a money-back guarantee."
    silent = ("no_evidence", "source_silent")
    claims = [
        claim(
            answer, "any time", "You can cancel at any time.", "supported", "entailed", quote("Cancel."), support=0.98
        ),
        claim(answer, "a day", "It may take a day.", *silent, support=0.4),
        claim(answer, "money-back guarantee", "We offer a money-back guarantee.", *silent, support=0.01),
    ]
    return finish(gate, id=id, answer=answer, claims=claims)


def citing(answer, words, found_in, *citations, reason="entailed"):
    """A claim of the sentence `answer`. Each citation is (mark, source, supports)."""
    evidence = [Evidence(source=found_in, quote=words, stance="supports")] if found_in else []
    verdict = "supported" if found_in else "no_evidence"
    cited = [Citation(mark=mark, source=source, supports=supports) for mark, source, supports in citations]
    detail = Detail(words=words, sentence=answer)
    return claim(answer, words, f"Team has {words}.", verdict, reason, *evidence, detail=detail, citations=cited)


def miscited(id="miscited", gate=("bad_citation",)):
    answer = "Team has ten seats and daily backups."
    claims = [
        citing(answer, "ten seats", "context[0]", ("[1]", "context[0]", True)),
        citing(answer, "daily backups", "context[1]", ("[1]", "context[0]", False)),
    ]
    return finish(gate, id=id, answer=answer, claims=claims)


def broken(id="broken"):
    return finish(id=id, answer="It has NFC.", claims=[Claim(text="It has NFC.", error="The search timed out.")])


def unreadable(id="unreadable"):
    return finish(id=id, error="Line 7 has no answer.")


def left_out(id="left-out"):
    return finish(id=id, answer="It is blue.", unchecked=True)


def hostile(text=HOSTILE, url="javascript:window.hacked=1"):
    """A report with `text` in every field that users or their documents fill."""
    evidence = Evidence(source=text, url=url, title=text, location=text, quote=text, stance="refutes", published=text)
    said = dict.fromkeys(["text", "subject", "explanation", "correction", "decided_by"], text)
    claims = [
        Claim(**said, span=(0, len(text)), verdict="refuted", reason=text, evidence=[evidence], queries=[text]),
        Claim(text=text, verdict="supported", citations=[Citation(mark=text, source=text, supports=False)]),
        Claim(**said, verdict="no_evidence", reason="unknown_subject", notes=[text]),
        Claim(text=text, error=text),
    ]
    fields = dict.fromkeys(["id", "answer", "question", "subject"], text)
    return finish(
        ("refuted", "unknown_subject"),
        **fields,
        claims=claims,
        skipped=[Skipped(text=text, reason=text)],
        suggestion=text + "!",
        notes=[text],
        url=url,
        metadata={text: text},
    )


def mixed():
    return [right(), unknown(), left_out(), broken(), wrong(), unreadable()]


def save(reports, path):
    path.write_text("".join(report.model_dump_json() + "\n" for report in reports), encoding="utf-8")
    return path
