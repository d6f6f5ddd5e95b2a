"""What the benchmarks share. DATA is a folder laid out as docs/results.md describes."""

import ctypes
import json
import platform
import re
import time
from pathlib import Path

import torch
import transformers

import lexner

BACKBONE = "google-bert/bert-base-chinese"
TRAIN = ["ccks2019/subtask1_training_part1.txt", "ccks2019/subtask1_training_part2.txt"]

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def training_records(data):
    return lexner.read_records([data / name for name in TRAIN])


def held_out_records(model, data):
    """The CCKS2019 records that a checkpoint was trained on, and those that it held out."""
    records, held = training_records(data), set(json.loads((model / "held_out.json").read_bytes())["positions"])
    return ([record for number, record in enumerate(records) if (number in held) == side] for side in (False, True))


def best_seconds(function, repeats=3):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        function()
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        times.append(time.perf_counter() - started)
    return min(times)


def resident_megabytes(name="VmRSS"):
    return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text("ascii"))[1]) / 1024


def seconds_and_memory(function):
    """The time of one call, and this process's resident MB at its start and at its peak. Linux only."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5", "ascii")
    before = resident_megabytes()
    return best_seconds(function, 1), before, resident_megabytes("VmHWM")


def print_machine():
    info = Path("/proc/cpuinfo")
    names = (
        [line.partition(": ")[2] for line in info.read_text("utf-8").splitlines() if "model name" in line]
        if info.exists()
        else []
    )
    parts = [names[0] if names else platform.processor(), f"{torch.get_num_threads()} threads"]
    parts += [torch.cuda.get_device_name()] if torch.cuda.is_available() else []
    print(*parts, f"torch {torch.__version__}", sep=", ")
