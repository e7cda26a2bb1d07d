"""A real Slurm of two nodes on loopback, with no accounting database."""

import os
import re
import shlex
import signal

import pytest
from conftest import rules_run, tables, write_simulation
from slurm import ONE_NETWORK, RUN, finish, new_project, printed, running_cluster, starts, wait_for

PARTITIONS = """\
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
PartitionName=urgent Nodes=n1,n2 State=UP PriorityTier=9
PartitionName=brief Nodes=n1,n2 State=UP MaxTime=10
"""


@pytest.fixture(scope="module")
def cluster():
    with running_cluster(PARTITIONS) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    write_simulation(folder, genes=200)
    rules_run("data.csv", cwd=folder)
    return tables(folder / "results/data")


@pytest.fixture
def project(tmp_path):
    return new_project(tmp_path)


def test_both_nodes_give_the_bytes_of_a_local_run_within_a_short_limit(local, cluster, project):
    theirs = project / "logs/slurm/mine.log"
    theirs.parent.mkdir(parents=True)
    theirs.touch()
    os.utime(theirs, (0, 0))
    finish(cluster.start(project, "--set=slurm.partition=brief", "--set=slurm.account=lab"))
    assert theirs.exists()
    assert tables(project / "results/data") == local
    jobs = cluster.ended(project)
    assert len(jobs) == 8  # two chunks of pairs, of the ranking, and of each network
    assert {job["NodeList"] for job in jobs} == {"n1", "n2"}
    assert {(j["Partition"], j["TimeLimit"], j["Account"]) for j in jobs} == {
        ("brief", "10", "lab")
    }


def test_a_job_killed_for_memory_or_cancelled_is_the_only_one_redone(local, cluster, project):
    (project / "swell-0").touch()
    (project / "hold-1-1").touch()
    run = cluster.start(project, *ONE_NETWORK, "--set=chunks=3")
    wait_for(lambda: starts(project, 1))
    cluster.ask("scancel", *starts(project, 1))
    finish(run)
    assert [len(starts(project, chunk)) for chunk in range(3)] == [2, 2, 1]
    memory = {
        job["JobId"]: int(re.search(r"mem=(\d+)M", job["Tres"])[1])
        for job in cluster.ended(project)
    }
    first, second = (memory[job] for job in starts(project, 0))
    assert second == pytest.approx(2 * first, abs=2)
    log = next(project.glob(f"logs/slurm/**/{starts(project, 0)[0]}.log"))
    assert "exceeded memory limit" in log.read_text()
    assert tables(project / "results/data")["aracne.tsv"] == local["aracne.tsv"]


def test_a_dead_drivers_jobs_and_no_others_are_cancelled(local, cluster, project):
    for chunk in (0, 1):
        (project / f"hold-{chunk}-1").touch()
    with cluster.start(project, *ONE_NETWORK) as run:
        wait_for(lambda: starts(project, 0) and starts(project, 1))
        second = cluster.start(project, *ONE_NETWORK)
        assert "Another run is at work" in finish(second, 1)
        run.kill()
    held = "sbatch", "--parsable", "--hold", "--wrap=true"
    others = {
        cluster.ask(*held, cwd=project).strip(),
        cluster.ask(*held, "--job-name=entronet_elsewhere").strip(),
    }
    assert len(cluster.ask("squeue", "-h", "-t", "R").splitlines()) == 2
    assert "Cancelling 2 jobs of an earlier run" in finish(cluster.start(project, *ONE_NETWORK))
    assert not (project / "ran-twice-at-once").exists()
    assert set(cluster.ask("squeue", "-h", "-t", "PD", "-o", "%i").split()) == others
    cluster.ask("scancel", *others)
    assert tables(project / "results/data")["aracne.tsv"] == local["aracne.tsv"]


def test_a_job_that_is_refused_shows_the_cause(cluster, project):
    run = cluster.start(project, *ONE_NETWORK, "--set=slurm.partition=absent")
    assert re.search(r"^Error: .*invalid partition.*absent", finish(run, 1), re.I | re.M)


def test_a_preempted_job_goes_again_as_it_was_and_says_why_it_waits(local, cluster, project):
    (project / "hold-0-1").touch()
    run = cluster.start(project, *ONE_NETWORK, "--set=chunks=1", "--set=slurm.time=0:20:00")
    wait_for(lambda: starts(project, 0))
    urgent = cluster.ask(
        "sbatch", "--parsable", "-purgent", "-N2", "-o/dev/null", "--wrap=sleep 300"
    )
    wait_for(lambda: "Waiting in SLURM's queue: 1 job (" in printed(project))
    cluster.ask("scancel", urgent.strip())
    assert "SLURM preempted a job" in finish(run)
    jobs = {job["JobId"]: job for job in cluster.ended(project)}
    first, second = (jobs[number] for number in starts(project, 0))
    assert (first["JobState"], first["TimeLimit"]) == ("PREEMPTED", "20")
    assert (second["TimeLimit"], second["Tres"]) == (first["TimeLimit"], first["Tres"])
    assert tables(project / "results/data")["aracne.tsv"] == local["aracne.tsv"]


def test_an_interrupted_run_is_finished_by_one_that_is_itself_a_job(local, cluster, project):
    (project / "hold-0-1").touch()
    run = cluster.start(project, *ONE_NETWORK, "--set=chunks=1")
    wait_for(lambda: starts(project, 0))
    os.killpg(run.pid, signal.SIGINT)
    assert "Interrupted" in finish(run, 1)
    wait_for(lambda: not cluster.ask("squeue", "-h"))

    command = shlex.join([*RUN, *ONE_NETWORK, "--set=chunks=1"])
    (project / "entronet_run.sh").write_text(f"#!/bin/sh\n{command}\n")
    number = cluster.ask(
        "sbatch", "--parsable", "--mem=2000", "-oprinted", "entronet_run.sh", cwd=project
    )
    wait_for(lambda: not cluster.ask("squeue", "-h", "-j", number.strip()))
    assert "Report: " in printed(project)
    assert tables(project / "results/data")["aracne.tsv"] == local["aracne.tsv"]
