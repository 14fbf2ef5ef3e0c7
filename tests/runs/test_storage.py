import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curious_agent import CuriousError
from curious_agent.runs import storage

ARRAYS = {
    "strided": np.arange(6.0).reshape(2, 3).T,
    "scalar": np.array(7),
    "empty": np.zeros((0, 3), np.float32),
    "flags": np.array([True, False]),
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("storage") / "file.safetensors"
    storage.save(path, storage.Stored({"round": 3, "name": "é"}, ARRAYS))
    return path


def test_what_is_saved_is_loaded(file):
    header, arrays = storage.load(file)
    assert header == {"round": 3, "name": "é"} and arrays.keys() == ARRAYS.keys()
    for name, expected in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], expected, strict=True)


def test_any_flipped_bit_is_noticed(file):
    damaged, content = file.with_name("flipped"), file.read_bytes()
    for place in range(len(content)):
        damaged.write_bytes(content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :])
        with pytest.raises(CuriousError, match=r"is damaged|has format"):
            storage.load(damaged)


@given(st.floats(0, 0.999))
def test_any_truncation_is_noticed(file, share):
    damaged, content = file.with_name("cut"), file.read_bytes()
    damaged.write_bytes(content[: int(share * len(content))])
    with pytest.raises(CuriousError, match="is damaged"):
        storage.load(damaged)


def test_a_newer_format_is_refused(file):
    newer = file.with_name("newer")
    newer.write_bytes(file.read_bytes().replace(rb"format\": 1", rb"format\": 2"))
    with pytest.raises(CuriousError, match="has format 2, and this version reads format 1"):
        storage.load(newer)
