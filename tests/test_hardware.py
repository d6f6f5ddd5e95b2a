import sys

import pytest
import torch
from helpers import run_python

from lexner.hardware import has_bf16


@pytest.mark.skipif(sys.platform != "linux" or not has_bf16(torch.device("cpu")), reason="needs Linux and bf16")
def test_memory_does_not_grow_with_the_number_of_batch_shapes(tmp_path):
    code = """
import os, torch
from lexner.hardware import reuse_memory
for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.pop(name, None)  # an earlier test's run may have set them
reuse_memory()
weight = torch.ones(256, 256, dtype=torch.bfloat16)
def megabytes_after(lengths):
    for length in lengths:
        weight.new_ones(length, 256) @ weight
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
print([megabytes_after(range(700, 600, -1)), megabytes_after(range(600, 100, -1))])
"""
    before, after = run_python(code, cwd=tmp_path)
    assert after - before < 30
