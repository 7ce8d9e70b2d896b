"""JSON, JSON Lines and YAML."""

import json

import pytest
import yaml

from claimsift.errors import InputError
from tests.readers.samples import lines, only, read

P1 = {
    "name": "Brook P1",
    "weight_g": 187,
    "motor": {"name": "Whisper 3", "brushless": True},
    "colours": ["red", "green"],
}
P2 = {**P1, "name": "Brook P2", "weight_g": 201}
ROWS = ["name: Brook P1", "weight_g: 187", "motor > name: Whisper 3", "motor > brushless: true", "colours: red\ngreen"]
WRITERS = {"json": json.dumps, "yaml": lambda value: yaml.safe_dump(value, sort_keys=False)}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("value", [P1, {"product": P1}, [P1]])
def test_nested_keys_become_the_path(suffix, value):
    [document] = read(WRITERS[suffix](value), f"p.{suffix}")
    assert (document.names, lines(document)) == (["Brook P1"], ROWS)


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    "value", [[P1, P2], {"pumps": [P1, P2]}, {"products": {"a": P1, "b": P2}}, {"data": {"items": [P1, P2]}}]
)
def test_a_catalogue_gives_a_document_for_each_product(suffix, value):
    first, second = read(WRITERS[suffix](value), f"p.{suffix}")
    assert (lines(first), second.title) == (ROWS, "Brook P2")


def test_json_lines_of_articles_are_prose_with_a_title_and_a_link():
    text = "Orla Venn is a potter who works in Tarn.\nShe opened her first kiln in 1994."
    records = [{"title": "Orla Venn", "url": "https://tarn.example/venn", "text": text}, P1]
    article, product = read("\n\n".join(map(json.dumps, records)), "p.jsonl")
    assert [block.text for block in article.blocks if not block.tabular] == text.split("\n")
    assert (article.url, product.blocks[0].place) == ("https://tarn.example/venn", "line 3")


def test_lists_of_names_and_values_are_rows():
    specs = [
        {"group": "Body", "items": [{"name": "Weight", "value": 187, "unit": "g"}, {"label": "Timer", "value": False}]}
    ]
    assert only(json.dumps({"name": "P1", "specs": specs, "related": [P2]}), "p.json")[-2:] == [
        "specs > Body > items > Weight (g): 187",
        "specs > Body > items > Timer: false",
    ]


def test_scalars_keep_their_spelling():
    assert only("version: 1.10\ncountry: NO\nsku: 00123\nempty: null\n", "p.yml") == [
        "version: 1.10",
        "country: NO",
        "sku: 00123",
    ]
    assert only('{"version": 1.10, "empty": null}', "p.json") == ["version: 1.10"]


def test_yaml_merges_and_several_documents():
    text = "base: &b {flow: 40}\nmotor: {<<: *b, power: 300}\n---\nname: Brook P2\n"
    first, second = read(text, "p.yaml")
    assert ("motor > flow: 40" in lines(first), second.title) == (True, "Brook P2")


def test_yaml_tags_are_not_acted_on(tmp_path):
    assert only(f"run: !!python/object/apply:os.mkdir [{tmp_path}/made]", "p.yaml") == [f"run: {tmp_path}/made"]
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(("text", "name"), [('{"a": 1}\n{"a": }', "p.jsonl"), ("a: 1\nb: c: d", "p.yaml")])
def test_a_syntax_error_names_its_line(text, name):
    with pytest.raises(InputError, match=f"{name}: line 2.* is not valid"):
        read(text, name)


def test_what_stands_beside_a_list_of_products_is_true_of_each():
    documents = read(json.dumps({"brand": "Tessaly", "warranty": "2 years", "models": [P1, P2]}), "p.json")
    assert [(document.brand, lines(document)[-1]) for document in documents] == [("Tessaly", "warranty: 2 years")] * 2


def test_sections_that_look_alike_are_not_products():
    sections = {"inlet": {"size": 25, "thread": "G1"}, "outlet": {"size": 32, "thread": "G2"}}
    assert "outlet > size: 32" in only(json.dumps(sections), "p.json")
