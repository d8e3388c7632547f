import tracemalloc

import numpy as np

from firstwords import store
from firstwords.fingerprints import digest
from firstwords.mapped import lengths_of, map_rows, pick


def test_runs_and_rows_are_read_back_from_several_entries(tmp_path):
    first, second = np.arange(24, dtype=np.float16).reshape(2, 6, 2)
    files = [tmp_path / "a.npz", tmp_path / "b.npz"]
    for file, rows in zip(files, (first, second), strict=True):
        store.write(file, {"before": np.ones(3), "rows": rows})
    runs = map_rows(files, [np.array([1, 5]), np.array([4, 2])])
    expected = [first[:1], first[1:], second[:4], second[4:]]
    assert [run.tolist() for run in runs] == [run.tolist() for run in expected]
    assert [run.tolist() for run in runs[-3:-1]] == [run.tolist() for run in expected[1:3]]
    assert list(lengths_of(pick(runs, [3, 1]))) == [2, 5]
    assert len({digest(runs), digest(pick(runs, [0])), digest(pick(runs, [1]))}) == 3
    assert np.array_equal(map_rows(files, [None, None]), [*first, *second])


def test_reading_everything_holds_only_one_run_in_memory(tmp_path):
    store.write(file := tmp_path / "a.npz", {"rows": np.ones((100_000, 40), np.float32)})
    tracemalloc.start()
    total = sum(run.sum() for run in map_rows([file], [np.full(1000, 100)]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert total == 4_000_000
    assert peak < file.stat().st_size / 20
