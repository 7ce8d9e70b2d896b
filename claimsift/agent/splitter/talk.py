"""Sentences that are conversation rather than fact: greetings, refusals, questions and one-word answers."""

import re

from claimsift.language.lexicon import can_be_verb, usual_tag

_CANNOT = r"(?:do not|don['’]t|cannot|can['’]t|could not|couldn['’]t|(?:un|not )able to)"
_REFUSAL = re.compile(
    rf"\b(?:I|we)(?:['’]m| am| are)? (?:really )?{_CANNOT} "
    r"(?:(?:have|provide) (?:\w+ ){0,3}(?:information|data|details|access|knowledge|answer|bio)|know|find|answer|help)"
    r"|^(?:I['’]m |I am )?sorry\b|^I apologi[sz]e|^As an AI\b|^I(?:['’]m| am) not (?:sure|aware|familiar)"
    r"|\b(?:I have|there is|there['’]s) (?:no|not enough|insufficient) (?:\w+ )?information"
    r"|\b(?:context|documents?|passages?|sources?) (?:does|do)(?: not|n['’]t) (?:contain|mention|say|provide|specify)",
    re.IGNORECASE,
)
INTRODUCTIONS = ("meet ", "introducing ", "discover ", "say hello to ")
_PLEASANTRY = re.compile(
    r"(?:(?:hi|hello|hey|dear \w+|sure|certainly|of course|absolutely|ok(?:ay)?|thanks?(?: you)?(?: for \w+ing)?|there|"
    r"(?:great|good) (?:question|morning|afternoon|evening|luck)|no problem|you['’]re welcome|best regards|enjoy|"
    r"(?:I['’](?:m|d) (?:be )?|I am )?(?:happy|glad) to (?:help|assist)(?: you)?(?: with that)?)\b\W*)+"
    r"|(?:(?:sure|certainly)\W+)?(?:here(?:['’]s| is| are) (?:a|an|the|some|what)\b\D*|(?:I )?hope (?:this|that)\b.*|"
    r"(?:please )?(?:let me know|feel free)\b.*|(?:order|buy|shop|get) (?:yours |it )?(?:now|today)\W*)",
    re.IGNORECASE,
)
_PREAMBLE = re.compile(
    r"(?:(?:yes|no|sure|certainly|absolutely|well|in short|in summary|in conclusion)[,!:] |"
    rf"(?:{'|'.join(INTRODUCTIONS)})(?=the |(?-i:[A-Z]))|I {_CANNOT} [^,]{{0,80}}, but |"
    r"(?:according to|based on) (?:the|this|these|my|our) [^,]{0,40}, |"
    r"(?:I (?:think|believe)|it seems|(?:please )?note)(?: that)? (?=the|it\b|you|we\b|(?-i:[A-Z]))){1,3}",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"(?:(?P<asks>what|which|who|where|when|how(?: (?:much|many|\w+))?)(?P<about>(?: \w+){0,3}?) )?"
    r"(?P<verb>is|are|was|were|does|do|did|can|has|have|will) (?P<rest>[^?]+)\??",
    re.IGNORECASE,
)


def reason_to_skip(sentence: str, has_question: bool) -> str | None:
    if sentence.rstrip("\"'”’) ").endswith(("?", "？")):
        return "question"
    if _REFUSAL.search(sentence[:300]) and not re.search(r"(?<!\w)\d", sentence):
        return "refusal"
    is_bare_reply = not has_question and re.fullmatch(r"(?i)(?:yes|no)\W*", sentence)
    return "pleasantry" if is_bare_reply or (len(sentence) < 300 and _PLEASANTRY.fullmatch(sentence)) else None


def preamble_length(sentence: str) -> int:
    """How much of a sentence only leads up to its statement: "According to the context, …"."""
    match = _PREAMBLE.match(sentence)
    is_talk = _PLEASANTRY.fullmatch(sentence[:300])
    return match.end() if match and not is_talk and len(sentence[match.end() :].split()) > 1 else 0


def is_other_script(sentence: str) -> bool:
    letters = [c for c in sentence if c.isalpha()]
    return sum(c > "\u024f" for c in letters) > len(letters) / 2


def restate_question(question: str, answer: str) -> str:
    """Join a question and its short answer into a statement: "What is it made of?", "Steel" → "It is made of steel"."""
    answer, question = answer.rstrip(".! "), question.strip()[:300]
    answer = (
        answer.lower()
        if answer.istitle() and usual_tag(answer.lower()) and usual_tag(answer.lower()) != "NNP"
        else answer
    )
    reply = re.fullmatch(r"(?i)(yes|no)", answer)
    if not (match := _QUESTION.fullmatch(question)):
        asked = re.fullmatch(r"(?i)(?:who|what|which \w+) ([^?]+)\??", question)
        return f"{answer[:1].upper()}{answer[1:]} {asked[1]}." if asked else f"{question.rstrip('?')}: {answer}."
    verb, asks, about = match["verb"].lower(), (match["asks"] or "").lower(), match["about"] or ""
    subject, predicate = _split_subject(match["rest"].split(), verb, is_polar=not asks)
    if verb in ("does", "do") and predicate and not (reply and reply[1].lower() == "no"):
        third_person = (
            "has"
            if predicate[0] == "have"
            else predicate[0] + ("es" if predicate[0].endswith(("s", "h", "o")) else "s")
        )
        verb, predicate = third_person if verb == "does" else predicate[0], predicate[1:]
    if reply:
        parts = [*subject, verb, "not" if reply[1].lower() == "no" else "", *predicate]
    else:
        needs_in = (
            asks in ("where", "when") and answer.split()[0] not in ("in", "on", "at") and predicate[-1:] != ["from"]
        )
        measure = asks.removeprefix("how ") if asks.startswith("how ") and asks[4:] not in ("much", "many") else ""
        measure = "" if measure == "long" and verb not in ("is", "are", "was") else measure
        counted = about if asks == "how many" and about.strip() not in answer else ""
        parts = [*subject, verb, *predicate, "in" if needs_in else "", answer, counted, measure]
    statement = " ".join(" ".join(parts).split())
    return statement[:1].upper() + statement[1:] + "."


def _split_subject(words: list[str], verb: str, is_polar: bool) -> tuple[list[str], list[str]]:
    is_be = verb in ("is", "are", "was", "were")
    for position in range(1, len(words)):
        word = words[position]
        if (
            words[position - 1].lower() in ("the", "a", "an")
            or words[position - 1].endswith("'s")
            or not word.islower()
        ):
            continue
        is_last = position == len(words) - 1
        if (
            usual_tag(word) in ("VBN", "VBD")
            if is_be
            else usual_tag(word) in ("VB", "VBP") or (is_last or is_polar) and can_be_verb(word)
        ):
            return words[:position], words[position:]
    is_compound = (
        len(words) > 3 and words[-1] in ("safe", "proof", "resistant", "free", "friendly") and words[-2].islower()
    )
    cut = len(words) - 1 - is_compound if is_polar else len(words)
    return words[:cut], words[cut:]


def is_belief(preamble: str, statement: str) -> bool:
    """ "I think it is too dear" is an opinion. "I think it weighs 2 kg" can still be checked."""
    return preamble.startswith(("I think", "I believe")) and not any(c.isdigit() for c in statement)
