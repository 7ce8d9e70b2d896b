import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import claimsift
from claimsift import Index, Report, Verifier
from claimsift.agent.result_cache import FILE_NAME, ResultCache
from claimsift.claims.splitter import Splitter
from claimsift.settings import load_settings
from tests.cli.commands import RIGHT, WRONG, workplace
from tests.indexing.sheets import sheet
from tests.support.tavily_server import KEY, tavily_server


@pytest.fixture(autouse=True)
def cache_file(tmp_path, monkeypatch):
    """An empty cache that shares the converted models."""
    workplace(tmp_path, monkeypatch)
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "models").symlink_to(load_settings().cache_dir.resolve() / "models")
    monkeypatch.setenv("CLAIMSIFT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("CLAIMSIFT_NO_CACHE")
    return tmp_path / "cache" / FILE_NAME


def is_cached(report):
    return report.run.usage == {"cached": 1}


def test_the_second_report_is_the_first_under_todays_gate():
    first = Verifier("specs").verify(WRONG, shop="north")
    second = Verifier("specs", fail_on=["refuted"], batch_size=3).verify(WRONG, shop="north")
    assert not is_cached(first) and is_cached(second) and (first.passed, second.passed) == (True, False)
    apart = {"passed": True, "failures": True, "run": {"usage"}}
    assert first.suggestion and first.model_dump(exclude=apart) == second.model_dump(exclude=apart)


def test_a_wrong_report_that_an_earlier_release_cached_is_not_served(monkeypatch):
    """Inside a user's graph, 0.1.0 could store one answer's report under another answer."""
    right = Verifier("specs").verify(RIGHT)
    with monkeypatch.context() as earlier:
        earlier.setattr("claimsift.agent.provenance.code_digest", lambda: "of the earlier release")
        earlier.setattr("claimsift.agent.engine.Engine.run", lambda _, rows: [right.model_copy() for _ in rows])
        Verifier("specs").verify(WRONG)
        poisoned = Verifier("specs").verify(WRONG)
    assert is_cached(poisoned) and poisoned.answer == RIGHT
    report = Verifier("specs").verify(WRONG)
    assert not is_cached(report) and report.answer == WRONG and report.refuted


def test_another_row_setting_or_source_is_never_answered_from_it():
    verifier = Verifier("specs")
    verifier.verify(RIGHT)
    assert not is_cached(verifier.verify(RIGHT, subject="Aurora X2"))
    assert not is_cached(verifier.verify(RIGHT, context=["Weight: 5 g"]))
    for setting in ({"support_threshold": 0.6}, {"only": "numbers"}, {"max_steps": 1}, {"no_cache": True}):
        assert not is_cached(Verifier("specs", **setting).verify(RIGHT))
    assert is_cached(verifier.verify(RIGHT))
    Path("docs/x2.md").write_text(sheet("Aurora X2", "150 g"))
    with Index("specs") as index:
        index.add("docs")
    assert verifier.verify(RIGHT).refuted


def test_errors_own_objects_and_no_cache_store_nothing(cache_file):
    assert Verifier().verify(RIGHT).has_errors  # there is no source
    assert Verifier("specs", decomposer=Splitter()).verify(RIGHT).supported
    assert Verifier("specs", no_cache=True).verify(RIGHT).supported
    assert Verifier("specs").verify(RIGHT, note=object()).supported
    assert not cache_file.exists()


def test_the_web_is_left_to_the_cache_of_searches(monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    page = {"url": "https://kite.example/m3", "title": "Kite M3", "text": "The Kite M3 weighs 95 g."}
    with tavily_server([page]) as server:
        for searches in (1, 2):
            report = Verifier(web=True, tavily_url=server.url, search_cache_days=0).verify("The Kite M3 weighs 120 g.")
            assert report.suggestion == page["text"] and len(server.queries) == searches


def test_a_damaged_or_unwritable_cache_costs_only_time(cache_file, caplog):
    cache_file.write_bytes(b"not a database" * 100)
    assert [is_cached(Verifier("specs").verify(RIGHT)) for _ in range(2)] == [False, True]
    cache_file.unlink()
    cache_file.mkdir()
    assert Verifier("specs").verify(RIGHT).supported and "cannot be cached" in caplog.text


def test_its_size_is_bounded_and_the_oldest_go_first(tmp_path):
    cache = ResultCache(tmp_path, max_bytes=200_000)
    for number in range(100):
        cache.put({bytes([number]): Report(answer=os.urandom(10_000).hex())})
    assert cache.path.stat().st_size < 250_000
    assert list(cache.get([bytes([0]), bytes([99])])) == [bytes([99])]


def test_a_cached_run_loads_no_graph_or_model_and_edited_code_is_not_answered_from_it():
    shutil.copytree(Path(claimsift.__file__).parent, "claimsift")  # which the processes below import
    program = f"import sys, claimsift; claimsift.verify({RIGHT!r}, index='specs'); "
    program += "print(sorted({'langgraph', 'onnxruntime', 'torch', 'faiss'} & set(sys.modules)))"

    def loaded():
        return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout

    assert "langgraph" in loaded()
    assert loaded() == "[]\n"
    with Path("claimsift/errors.py").open("a") as file:
        file.write("# edited\n")
    assert "langgraph" in loaded()
