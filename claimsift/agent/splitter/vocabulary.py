"""The closed classes of English that the splitter relies on, and the words of praise and of padding."""

from claimsift.language.words import term_set


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words(
    "a an the this these those each every any some several many various numerous another all both either"
)
POSSESSIVES = _words("its his her their our your my")
PRONOUNS = _words("it he she they we you i there him them us itself themselves")
CONJUNCTIONS = _words("and or but nor plus & yet")
RELATIVES = _words("that which who whose")
CONTRASTS = _words("while whereas although though so where")  # the clause after these stands by itself
CONDITIONS = _words("if when unless because once whenever provided whether how why what")  # and after these it does not
NEGATIONS = _words("not no never cannot neither")
BE = _words("is are was were be been being am 's 're")
AUXILIARIES = BE | _words("has have had do does did will would can could may might shall should must")
PREPOSITIONS = _words(
    "of in on at by for with without from to into onto as via through throughout over under between among across after "
    "before during since until within against about around including like per than inside outside near despite beyond "
    "versus vs alongside besides towards toward upon behind above below along"
)
# Several words that act as one, with the one that they amount to.
COMPOUNDS = {
    "as well as": "and",
    "along with": "and",
    "together with": "and",
    "and also": "and",
    "but also": "and",
    "such as": "including",
    "in addition to": "besides",
    "in terms of": "regarding",
    "when it comes to": "regarding",
    "thanks to": "with",
    "due to": "through",
    "not only": "also",
    "in addition": "also",
    "as well": "also",
    "for example": "also",
    "of course": "also",
    "no longer": "not",
    "up to": "up to",
    "at least": "at least",
}
# Verbs that only say that a subject has something. Most double as nouns, so the lexicon alone cannot find them.
HAVING = _words(
    """has have having had feature features featuring offer offers offering include includes including boast boasts
    boasting sport sports sporting pack packs packing house houses housing provide provides providing support supports
    supporting carry carries carrying use uses using deliver delivers delivering combine combines pair pairs add adds
    incorporates contains comes equipped fitted paired coupled complemented backed accompanied powered fueled
    driven"""
)
OTHER_VERBS = _words(
    "measures costs runs weighs lasts holds works records prints charges ships sleeps seats stands starts plays covers "
    "accepts handles takes looks needs lacks refreshes peaks retails spans reaches ranges captures shoots cost weigh"
)
PROVIDED = _words("included available supported provided supplied required offered come comes")
LACKING = _words("lack lacks lacking lacked without omits excludes nor")
FILLER_ADVERBS = _words(
    "also additionally moreover furthermore notably overall finally lastly however then now currently still even just "
    "yes well today too very quite really simply respectively indeed later subsequently meanwhile here actually right"
)

PRAISE = _words(
    """great perfect ideal excellent amazing awesome stunning gorgeous beautiful lovely elegant sleek stylish impressive
    remarkable outstanding exceptional superb fantastic wonderful incredible brilliant best better good nice decent bad
    poor worst terrible ugly mediocre disappointing reliable dependable versatile affordable convenient convenience
    comfortable comfort seamless smooth immersive vibrant vivid crisp sharp powerful robust efficient generous ample
    substantial enhanced improved enjoyable enjoyment fun handy practical sensible attractive appealing charming
    delightful satisfying pleasant reassuring fair competitive balanced luxurious sophisticated innovative beast dream
    bargain worthy excellence ultimate unmatched unparalleled effortless intuitive easy easily ease favorite favourite
    talented blazing snappy responsive sturdy durable durability reliability versatility compact lightweight rich
    everyday optimal sufficient adequate modest delicious irresistible trendy modern essential painless refreshingly
    budget-friendly user-friendly must-have feature-packed feature-rich cutting-edge top-notch high-quality mid-range
    long-lasting eye-catching state-of-the-art world-class best-in-class better-looking"""
)
PRAISE_NOUNS = term_set("choice experience treat buy pick companion workhorse peace")

# Nouns that stand for the subject itself, or that add nothing to a detail.
STAND_INS = term_set("device product model item unit machine company firm version gadget")
PADDING = term_set(
    """feature option capability functionality technology connectivity support setup system variety range array
    selection additional other various different several multiple added extra further ability compatibility
    compatible available built integrated onboard scheme variant configuration function total notable key basic
    purpose"""
)
