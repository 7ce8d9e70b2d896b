"""Seeded catalogues for the benchmarks: a spec page for each product, and descriptions of them.

    python benchmarks/catalogue.py FOLDER --products 100 --rows 100 [--data DIR]

With --data, the products are variants of real ones, under new brands and with other values. DIR holds docs/, with a
text file for each product, and cases.jsonl, whose rows have an `answer` and the name of its file in `sources`.
Product number n and row number n are the same in a catalogue of any size.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

_SYLLABLES = "ba co da fe gi ha jo ka lu me no pa qui ra si tu ve wo xa ze".split()
_NUMBER = re.compile(r"(?<![\w.,/-])(?:\d{1,2}\.\d{1,2}|[1-9]\d{2,3})(?=[ -]?[A-Za-z]{1,7}\b)")
_COLOURS = "black white silver blue green red".split()
# heading: label: (value, a phrase that follows "has", lowest, highest)
_QUANTITIES = {
    "Body": {
        "Weight": ("{} g", "a weight of {} g", 300, 990),
        "Thickness": ("{} mm", "a thickness of {} mm", 6, 19),
        "Water resistance": ("IP{}", "an IP{} water resistance rating", 53, 58),
    },
    "Display": {
        "Size": ("{} inches", "a {}-inch display", 7, 14),
        "Refresh rate": ("{} Hz", "a {}Hz refresh rate", 60, 165),
        "Brightness": ("{} nits", "a brightness of {} nits", 300, 1600),
        "Pixel density": ("{} ppi", "a pixel density of {} ppi", 150, 400),
    },
    "Platform": {
        "Clock speed": ("{} MHz", "a clock speed of {} MHz", 1400, 3300),
        "RAM": ("{} GB", "{}GB of RAM", 2, 16),
        "Storage": ("{} GB", "{}GB of storage", 32, 512),
    },
    "Cameras": {
        "Rear camera": ("{} MP", "a {}MP rear camera", 13, 64),
        "Front camera": ("{} MP", "a {}MP front camera", 2, 12),
    },
    "Battery": {
        "Capacity": ("{} mAh", "a {}mAh battery", 4000, 11000),
        "Charging": ("{} W", "{}W charging", 10, 67),
        "Battery life": ("{} hours", "a battery life of {} hours", 8, 22),
    },
    "Sale": {"Warranty": ("{} months", "a {}-month warranty", 6, 36), "Price": ("${}", "a price of ${}", 120, 900)},
}
_FEATURES = ("NFC", "GPS", "stereo speakers", "a headphone jack", "a fingerprint sensor", "wireless charging")
_OPENINGS = ("It has", "It also offers", "The tablet comes with", "It features", "The device includes")
_CLOSINGS = ("It is a great choice for students.", "It suits work on the road.", "It is easy to repair.")


class Product(NamedTuple):
    suffix: str
    page: str
    describe: Callable[[Random, int], str]  # the second argument counts this product's earlier descriptions


def write_catalogue(folder: Path, products: int, rows: int, seed: int = 0, data: Path | None = None) -> None:
    """Write folder/docs and folder/rows.jsonl."""
    (folder / "docs").mkdir(parents=True)
    made = make_products(products, seed, data)
    for number, product in enumerate(made):
        (folder / "docs" / f"product-{number:05}{product.suffix}").write_text(product.page, encoding="utf-8")
    write_rows(folder / "rows.jsonl", made, rows, seed)


def make_products(count: int, seed: int = 0, data: Path | None = None) -> list[Product]:
    originals = _originals(data) if data else []
    return [
        _variant(number, originals, Random(f"{seed} {number}"))
        if data
        else _invented(number, Random(f"{seed} {number}"))
        for number in range(count)
    ]


def write_rows(path: Path, products: list[Product], count: int, seed: int = 0) -> None:
    seen: set[str] = set()
    with path.open("w", encoding="utf-8") as lines:
        for number in range(count):
            random = Random(f"{seed} row {number}")
            earlier, product = divmod(number, len(products))
            answer = products[product].describe(random, earlier)
            while answer in seen:
                answer = _with_another_value(answer, random)
            seen.add(answer)
            lines.write(json.dumps({"id": f"row-{number}", "answer": answer}) + "\n")


def _brand(number: int) -> str:
    number = number * 7919 % 20**4  # one to one, and neighbours sound apart
    return "".join(_SYLLABLES[number // 20**place % 20] for place in range(4)).capitalize()


def _invented(number: int, random: Random) -> Product:
    name = f"{_brand(number // 10)} {'KLMNPRSTVZ'[number % 10]}{random.randint(2, 90)}"
    values = {
        label: random.randint(low, high) for rows in _QUANTITIES.values() for label, (*_, low, high) in rows.items()
    }
    features, colours = {feature: random.random() < 0.7 for feature in _FEATURES}, random.sample(_COLOURS, 2)
    tables = {
        heading: {label: value.format(values[label]) for label, (value, *_) in rows.items()}
        for heading, rows in _QUANTITIES.items()
    }
    tables["Features"] = {feature.removeprefix("a "): "Yes" if has else "No" for feature, has in features.items()}
    tables["Body"]["Colours"] = ", ".join(colours)
    page = f"<!doctype html>\n<title>{name}</title>\n<h1>{name}</h1>\n"
    for heading, rows in tables.items():
        cells = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>\n" for label, value in rows.items())
        page += f"<h2>{heading}</h2>\n<table>\n{cells}</table>\n"

    def describe(random: Random, _: int) -> str:
        """About 24 details, of which one or two are wrong."""
        phrases = [
            phrase.format(values[label] if random.random() < 0.95 else values[label] + random.randint(1, high // 10))
            for rows in _QUANTITIES.values()
            for label, (_, phrase, _, high) in rows.items()
        ]
        phrases += [feature for feature, has in features.items() if has or random.random() < 0.2]
        random.shuffle(phrases)
        groups = [phrases[start : start + 4] for start in range(0, len(phrases), 4)]
        listed = [" and ".join(filter(None, [", ".join(group[:-1]), group[-1]])) for group in groups]
        sentences = [f"The {name} is a tablet with {listed[0]}."]
        sentences += [f"{random.choice(_OPENINGS)} {words}." for words in listed[1:]]
        return " ".join([*sentences, f"It is available in {' and '.join(colours)}.", random.choice(_CLOSINGS)])

    return Product(".html", page, describe)


def _originals(data: Path) -> list[tuple[Path, list[str]]]:
    answers = defaultdict(list)
    for line in (data / "cases.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        answers[data / "docs" / case["sources"][0]].append(case["answer"])
    return list(answers.items())


def _variant(number: int, originals: list[tuple[Path, list[str]]], random: Random) -> Product:
    """A new brand, and a new value for each figure of the page that its descriptions repeat."""
    generation, position = divmod(number, len(originals))
    path, answers = originals[position]
    page = path.read_text(encoding="utf-8")
    title = next(line.strip("# ") for line in re.sub(r"<[^>]*>", "\n", page).splitlines() if line.strip())
    brand = re.compile(rf"(?<![\w-]){re.escape(title.split()[0])}(?![\w-])", re.IGNORECASE)
    shared = sorted(set(_NUMBER.findall(" ".join(answers))) & set(_NUMBER.findall(page)))
    values = {figure: _nearby(figure, random) for figure in shared if figure not in title}

    def varied(text: str) -> str:
        return _NUMBER.sub(lambda match: values.get(match[0], match[0]), brand.sub(_brand(number), text))

    return Product(path.suffix, varied(page), lambda _, earlier: varied(answers[(generation + earlier) % len(answers)]))


def _nearby(figure: str, random: Random) -> str:
    return f"{float(figure) * random.uniform(0.85, 1.15):.{len(figure.partition('.')[2])}f}"


def _with_another_value(answer: str, random: Random) -> str:
    if not (matches := list(_NUMBER.finditer(answer))):
        return f"{answer} It ships in {random.randint(100, 999)} hours."
    match = random.choice(matches)
    return answer[: match.start()] + _nearby(match[0], random) + answer[match.end() :]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--products", type=int, default=100)
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--data", type=Path)
    write_catalogue(**vars(parser.parse_args()))
