import faiss
import numpy as np
import pytest

from claimsift.indexing import vectors
from claimsift.indexing.vectors import VectorIndex

SIZE, DIMENSIONS = 6000, 32


class Clusters:
    """Seeded vectors, of which the first `size` count as stored."""

    def __init__(self):
        random = np.random.default_rng(0)
        centres = random.standard_normal((40, DIMENSIONS))
        points = centres[random.integers(40, size=SIZE + 50)] + 0.6 * random.standard_normal((SIZE + 50, DIMENSIONS))
        points = (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)
        self.points, self.queries, self.size = points[:SIZE], points[SIZE:], SIZE

    def keys(self):
        return np.arange(self.size)

    def vectors(self, keys):
        assert (keys < self.size).all()
        return self.points[keys]

    def recall(self, found):
        truth = np.argsort(-self.queries @ self.points[: self.size].T)[:, :10]
        return np.mean([len(set(ours) & set(true)) / 10 for ours, true in zip(found, truth, strict=True)])


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(vectors, "EXACT_LIMIT", 1000)


def test_the_kind_of_index_follows_the_size_through_growth_and_shrinking(tmp_path):
    source = Clusters()
    for source.size in (900, 1000, 1200, 2000, SIZE, 4000, 1100, 20):
        index = VectorIndex(tmp_path / "vectors.faiss", "test", DIMENSIONS, source)  # from the last size's file
        found = index.nearest(source.queries, 10, state=str(source.size))
        assert isinstance(index._index, faiss.IndexIVF) == (source.size > 1000)
        assert index._index.ntotal == source.size
        assert source.recall(found) >= (0.95 if source.size > 1000 else 1)


@pytest.mark.parametrize("size", [1000, SIZE])
def test_a_querys_result_does_not_depend_on_its_batch(tmp_path, size):
    source = Clusters()
    source.size = size
    index = VectorIndex(tmp_path / "vectors.faiss", "test", DIMENSIONS, source)
    alone = [index.nearest(query[None], 10, "state")[0] for query in source.queries]
    assert index.nearest(source.queries, 10, "state") == alone


def test_a_file_from_another_encoder_is_not_trusted(tmp_path):
    source = Clusters()
    VectorIndex(tmp_path / "vectors.faiss", "one", DIMENSIONS, source).save("state")
    source.points = source.points[::-1]
    other = VectorIndex(tmp_path / "vectors.faiss", "another", DIMENSIONS, source)
    assert source.recall(other.nearest(source.queries, 10, "state")) >= 0.95
