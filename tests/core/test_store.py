from types import SimpleNamespace

import numpy as np
import pytest

from entronet.core.store import load, save


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("name", ["a", "a_longer_name", "größe"])
def test_a_record_is_the_same_mapped_loaded_or_opened_by_numpy(tmp_path, name, compress):
    values = np.random.default_rng(0).random((700, 501))
    arrays = {
        "odd": np.arange(3, dtype=np.uint8),
        name: values,
        "turned": values.T,
        "cut": values[1::2],
    }
    path, genes = tmp_path / "record.npz", ["G" * 2**21, "é"]
    save(SimpleNamespace(genes=genes, **arrays), path, compress=compress)
    mapped = load(path, SimpleNamespace, mapped=True)
    assert mapped.genes == genes
    with np.load(path) as file:
        for found in (vars(mapped), vars(load(path, SimpleNamespace)), file):
            assert all(np.array_equal(found[key], array) for key, array in arrays.items())
    assert compress or vars(mapped)[name].ctypes.data % 64 == 0  # or Numba would refuse it

    before = path.read_bytes()
    mapped.turned[:] = 0
    del mapped
    assert path.read_bytes() == before
