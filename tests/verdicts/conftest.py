import pytest

import claimsift


@pytest.fixture(scope="module", autouse=True)
def no_result_cache():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAIMSIFT_NO_CACHE", "1")
        yield


@pytest.fixture(scope="module")
def verifier(no_result_cache):
    return claimsift.Verifier()


@pytest.fixture(scope="module")
def verifier_over(no_result_cache, tmp_path_factory):
    """Builds a verifier over an index of {file name: text}."""

    def build(files):
        home = tmp_path_factory.mktemp("library")
        (home / "docs").mkdir()
        for name, text in files.items():
            (home / "docs" / name).write_text(text, encoding="utf-8")
        index = claimsift.Index(home / "docs.index")
        index.add(home / "docs")
        return claimsift.Verifier(index=index)

    return build
