import pytest

from claimsift.indexing.naming import Names, Subject
from claimsift.language.names import name_key
from claimsift.records import Claim, Detail
from claimsift.retrievers.taught_names import TaughtNames


@pytest.mark.parametrize("name", ["Polarlicht P2", "Salt & Sea 1.7L", "Nova S9+", "Café d'Or X-2", "Men's Trail Duo"])
def test_the_detail_keeps_its_place_when_a_name_before_it_changes(name):
    taught = TaughtNames({name_key(name): "Aurora X2"}, Names([Subject("Aurora X2")], lambda *_: False))
    sentence = f"The {name}'s weight is 187 g."
    detail = Detail(words="187 g", sentence=sentence, start=sentence.index("187"), setting=[f"Is the {name} light?"])
    [read] = taught.reword(Claim(text=sentence, subject="Aurora X2"), [detail])
    assert (read.sentence, read.setting) == ("The Aurora X2's weight is 187 g.", ["Is the Aurora X2 light?"])
    assert read.sentence[read.start :] == "187 g."
    assert taught.reword(Claim(text=sentence, subject="Borealis Z9"), [detail]) == [detail]
