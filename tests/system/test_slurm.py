"""A real Slurm of two nodes on loopback, with no accounting database."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from conftest import rules_run, tables, write_simulation
from namespace import namespace

CONFIG = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
ReturnToService=2
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port=17001 CPUs=1 RealMemory=4000
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port=17002 CPUs=1 RealMemory=4000
PartitionName=main Nodes=n1,n2 Default=YES State=UP
PartitionName=other Nodes=n1,n2 State=UP
"""
ONE_NETWORK = "--set=network.criteria=aracne", "--set=ranking.enabled=false"


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


class Cluster:
    def __init__(self, inside, folder):
        self.inside, self.folder = inside, folder

    def ask(self, *command, cwd="/"):
        return subprocess.run(self.inside(*command, cwd=cwd), capture_output=True, text=True).stdout

    def start(self, project, *options):
        command = sys.executable, "-m", "entronet", "run", "data.csv", "--slurm"
        return subprocess.Popen(
            self.inside(*command, "--set=chunks=2", *options, cwd=project),
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parent / "probe")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def ended(self, project):
        lines = (self.folder / "jobs.txt").read_text().splitlines()
        return [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines if str(project) in line]


@pytest.fixture(scope="module")
def cluster():
    with ExitStack() as stack:
        # A socket's path has to be short.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        host = socket.gethostname().partition(".")[0]
        (folder / "slurm.conf").write_text(CONFIG.format(folder=folder, host=host))
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "key").chmod(0o400)
        # The plugin drops SLURM_CONF, so the file has to be in its usual place.
        cluster = Cluster(
            stack.enter_context(namespace(f"mount --bind {folder} /etc/slurm")), folder
        )

        def daemon(*command):
            log = stack.enter_context((folder / "daemons.log").open("a"))
            process = stack.enter_context(subprocess.Popen(cluster.inside(*command), stderr=log))
            stack.callback(process.terminate)

        files = {"socket": "munge.sock", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        daemon("munged", "-Ff", *(f"--{name}={folder / file}" for name, file in files.items()))
        wait_for((folder / "munge.sock").exists)
        daemon("slurmctld", "-D")
        for node in ("n1", "n2"):
            daemon("slurmd", "-D", "-N", node)
        wait_for(lambda: cluster.ask("sinfo", "-h", "-p", "main", "-o", "%D %t") == "2 idle\n")
        yield cluster
        cluster.ask("scancel", "--me")
        wait_for(lambda: not cluster.ask("squeue", "-h"))


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    write_simulation(folder, genes=200)
    rules_run("data.csv", cwd=folder)
    return tables(folder / "results/data")


@pytest.fixture
def project(tmp_path):
    (tmp_path / "my project").mkdir()
    write_simulation(tmp_path / "my project", genes=200)
    return tmp_path / "my project"


def finish(run):
    printed = run.communicate()[0]
    assert run.returncode == 0, printed
    return printed


def starts(project, chunk):
    path = project / f"starts-{chunk}"
    return path.read_text().split() if path.exists() else []


def test_both_nodes_give_the_bytes_of_a_local_run(local, cluster, project):
    finish(cluster.start(project, "--set=slurm.partition=other"))
    assert tables(project / "results/data") == local
    jobs = cluster.ended(project)
    assert len(jobs) == 8  # two chunks of pairs, of the ranking, and of each network
    assert {(job["NodeList"], job["Partition"]) for job in jobs} == {
        ("n1", "other"),
        ("n2", "other"),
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
        assert "Another run is at work" in second.communicate()[0]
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
    assert tables(project / "results/data")["aracne.tsv"] == local["aracne.tsv"]


def test_a_job_that_is_refused_shows_the_cause(cluster, project):
    run = cluster.start(project, *ONE_NETWORK, "--set=slurm.partition=absent")
    printed = run.communicate()[0]
    assert run.returncode == 1
    assert re.search(r"^Error: .*invalid partition.*absent", printed, re.I | re.M), printed
