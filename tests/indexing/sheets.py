"""Small invented documents for the tests of the index."""

POLICY = "# Returns policy\n\nWe refund unopened items within 30 days.\n\nWe do not ship parcels on Sundays.\n"


def sheet(name, weight="187 g"):
    rows = f"| Weight | {weight} |\n| Water resistance | IP54 |\n| Charging | USB-C |\n"
    return f"# {name}\n\n| Feature | Value |\n|---|---|\n{rows}"


def write_docs(folder):
    folder.mkdir(parents=True)
    (folder / "x2.md").write_text(sheet("Aurora X2"))
    (folder / "z9.md").write_text(sheet("Borealis Z9", "240 g"))
    (folder / "returns.md").write_text(POLICY)
    return folder


def counts(result):
    named = {name: getattr(result, name) for name in ("added", "updated", "unchanged", "removed", "skipped")}
    return {name: number for name, number in (named | {"problems": len(result.problems)}).items() if number}


def texts(passages):
    return [passage.text for passage in passages]
