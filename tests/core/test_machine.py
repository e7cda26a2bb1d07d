"""What differs between machines: their quotas, their file systems and their clocks' notation."""

import errno
import fcntl
import os
import subprocess
import sys

import pytest

from entronet import InputError
from entronet.core import threads
from entronet.settings.durations import minutes_of
from entronet.workflow.driver import sole_driver


@pytest.mark.parametrize(
    ("membership", "files", "cpus"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/user/shell", {"user/cpu.max": "200000 100000", "user/shell/cpu.max": "max 1"}, 2),
        ("0::/user", {"user/cpu.max": "max 100000"}, 64),
        ("3:cpu,cpuacct:/job", {"cpu/cpu.cfs_quota_us": "50", "cpu/cpu.cfs_period_us": "100"}, 1),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 64),
        ("2:cpuset:/job", {}, 64),
    ],
)
def test_the_default_cores_keep_within_a_cgroups_quota(
    membership, files, cpus, tmp_path, monkeypatch
):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(threads, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(threads, "CGROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert threads.available_cpus() == cpus


def test_without_flock_a_second_run_is_still_refused(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    monkeypatch.setattr(fcntl, "flock", flock)
    for _ in range(2):
        with sole_driver(tmp_path):
            refusal = pytest.raises(InputError, match=r"Another run .* delete .*run\.lock")
            with refusal, sole_driver(tmp_path):
                pass


def test_a_damaged_kernel_is_compiled_again(tmp_path):
    (tmp_path / "twice.py").write_text(
        "from entronet.information.kernels.compile import kernel\n"
        "@kernel\ndef twice(x):\n    return 2 * x\n"
        "print(twice(21), len(twice.stats.cache_hits))"
    )

    def run():
        where = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
        return subprocess.check_output([sys.executable, tmp_path / "twice.py"], env=where).split()

    run()
    for path in tmp_path.rglob("*.nb[ic]"):
        path.write_bytes(bytes(100))
    assert [run(), run()] == [[b"42", b"0"], [b"42", b"1"]]


def test_times_are_read_as_slurm_reads_them():
    times = {"90": 90, "10:00": 10, "10:01": 11, "2:00:00": 120, "1-12": 2160, "1-0:30:00": 1470}
    assert {time: minutes_of(time) for time in times} == times
