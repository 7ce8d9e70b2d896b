"""Whether the passages that a claim cites support it."""

from collections.abc import Callable, Sequence

from claimsift.checker.findings import Case


def check_citations(cases: Sequence[Case], hear: Callable[[Sequence[Case]], None]) -> None:
    """Set `supports` on the citations of decided cases. A cited passage that did not decide is heard alone."""
    alone = {}
    for case in cases:
        is_supported = case.finding is not None and case.finding.verdict == "supported"
        for source in {citation.source for citation in case.claim.citations} - {_decider(case)} if is_supported else ():
            if passages := [passage for passage in case.passages if passage.source == source]:
                alone[case, source] = Case(case.claim, case.details, passages)
    hear(list(alone.values()))
    for case in cases:
        checked = []
        for citation in case.claim.citations:
            heard = alone.get((case, citation.source), case)
            case.usage.update(heard.usage if heard is not case else {})
            has_failed = heard.finding is None or heard.finding.error is not None
            supports = None if has_failed else citation.source is not None and _decider(heard) == citation.source
            checked.append(citation.model_copy(update={"supports": supports}))
        case.claim.citations = checked


def _decider(case: Case) -> str | None:
    """The source that supports the case, if one does."""
    return case.finding.evidence[0].source if case.finding and case.finding.verdict == "supported" else None
