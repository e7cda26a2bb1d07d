"""A real Slurm that has an accounting database, enforces its limits and soon forgets a job."""

import os
import re
import signal

import pytest
from slurm import ONE_NETWORK, finish, new_project, printed, running_cluster, starts, wait_for


@pytest.fixture(scope="module")
def cluster():
    with running_cluster("MinJobAge=2\n", accounting=True) as cluster:
        for change in (
            "add qos single MaxSubmitJobsPerUser=1",
            "add qos hasty MaxWall=5",
            "add account lab",
            "add user root account=lab",
            "modify user root set qos=normal,single,hasty defaultqos=normal",
        ):
            assert cluster.ask("sacctmgr", "-i", *change.split())
        yield cluster


@pytest.fixture
def project(tmp_path):
    return new_project(tmp_path)


def test_a_full_queue_costs_no_retry(cluster, project):
    blocker = cluster.ask("sbatch", "--parsable", "--hold", "--qos=single", "--wrap=true").strip()
    settings = "--set=slurm.qos=single", "--set=slurm.account=lab", "--set=chunks=1"
    run = cluster.start(project, *ONE_NETWORK, *settings, "--", "--retries=0")
    wait_for(lambda: "no more jobs for now (QOSMaxSubmitJobPerUserLimit)" in printed(project))
    cluster.ask("scancel", blocker)
    finish(run)
    assert [(job["QOS"], job["Account"]) for job in cluster.ended(project)] == [
        ("single", "lab")
    ] * 2


def test_a_job_that_can_never_start_ends_the_run_with_the_reason(cluster, project):
    run = cluster.start(project, *ONE_NETWORK, "--set=slurm.qos=hasty", "--set=chunks=1")
    message = r"^Error: .*never start it \(QOSMaxWallDurationPerJobLimit\). Change slurm.time"
    assert re.search(message, finish(run, 1), re.M)
    assert not cluster.ask("squeue", "-h")
    assert [job["Account"] for job in cluster.ended(project)] == ["root"]  # not the latest job's


def test_jobs_that_leave_the_queue_between_two_polls_are_judged_by_their_files(cluster, project):
    for chunk in (0, 1):
        (project / f"hold-{chunk}-1").touch()
    run = cluster.start(project, *ONE_NETWORK, "--", "--latency-wait=1")
    wait_for(lambda: starts(project, 0) and starts(project, 1))
    os.killpg(run.pid, signal.SIGSTOP)
    try:
        (project / "hold-0-1").unlink()
        cluster.ask("scancel", *starts(project, 1))
        wait_for(lambda: not cluster.ask("squeue", "-h", "--states=all"))
    finally:
        os.killpg(run.pid, signal.SIGCONT)
    assert "left SLURM's queue without writing its files" in finish(run)
    assert [len(starts(project, chunk)) for chunk in (0, 1)] == [1, 2]
    assert (project / "results/data/aracne.tsv").exists()
