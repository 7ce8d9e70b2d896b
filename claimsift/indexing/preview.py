"""What would be indexed from files, with no index and no model."""

from collections.abc import Callable
from pathlib import Path

from claimsift.documents import Passage
from claimsift.errors import InputError
from claimsift.indexing.folders import find_documents, read_file
from claimsift.indexing.index import nothing_to_index
from claimsift.indexing.passages import split_document
from claimsift.indexing.result import IndexResult, Problem
from claimsift.indexing.sources import is_url
from claimsift.readers import read_documents


def preview(target: str, take: Callable[[list[Passage]], None]) -> IndexResult:
    """Hand `take` the passages of a file, or of each file in a folder. Raises if none can be read."""
    if is_url(target):
        raise InputError("A web page is shown from an index. Add it with `claimsift index`, and give --index DIR.")
    found = find_documents([target], Path())
    result = IndexResult(passed_over=found.passed_over, problems=[Problem(*each) for each in found.unreadable.items()])
    for location, name in found.files.items():
        try:
            documents = list(read_documents(read_file(location), name))
        except InputError as error:
            result.problems.append(Problem(name, str(error).removeprefix(f"{name}: ")))
            continue
        passages = (passage for document in documents for passage in split_document(document, name)[1])
        take([passage.model_copy(update={"source": name}) for passage in passages])
        result.added += 1
    if not result.added:
        raise InputError(nothing_to_index([target], result.problems))
    return result
