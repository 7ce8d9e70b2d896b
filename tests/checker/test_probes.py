from claimsift.checker.probes import probes_for
from claimsift.checker.values.likeness import Likeness
from claimsift.checker.values.outcome import Outcome
from claimsift.documents import Passage
from claimsift.models.encoder import load_encoder
from claimsift.records import Detail
from claimsift.settings import Settings


def test_a_documents_own_title_is_not_asked_about_another_title():
    detail, likeness = Detail(words="Low Tide", attribute="titled"), Likeness(load_encoder(Settings()))

    def probes(title):
        row = Passage(text="Mara Quill", label="title", title=title, tabular=True)
        return probes_for("The film is titled Low Tide.", detail, Outcome(), [row], likeness)

    assert [probe.passage.text for probe in probes("Films of 1990")] == ["Mara Quill"]
    assert probes("Mara Quill") == []
