"""A real Slurm of two nodes on loopback."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from conftest import write_simulation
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
"""
ACCOUNTING = """\
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePass={folder}/munge.sock
AccountingStorageEnforce=limits,qos
"""
DATABASE = """\
AuthInfo=socket={folder}/munge.sock
DbdHost={host}
DbdAddr=127.0.0.1
SlurmUser=root
PidFile={folder}/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
"""
ONE_NETWORK = "--set=network.criteria=aracne", "--set=ranking.enabled=false"
RUN = sys.executable, "-m", "entronet", "run", "data.csv", "--slurm", "--set=chunks=2"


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
        """A run in a process group of its own, which prints to `printed(project)`."""
        with (project / "printed").open("w") as file:
            run = subprocess.Popen(
                self.inside(*RUN, *options, cwd=project),
                env=os.environ | {"PYTHONPATH": str(Path(__file__).parent / "probe")},
                stdout=file,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        run.project = project
        return run

    def ended(self, project):
        lines = (self.folder / "jobs.txt").read_text().splitlines()
        return [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines if str(project) in line]


@contextmanager
def running_cluster(more, *, accounting=False):
    """`more` is added to slurm.conf. With accounting, root's default account is `root`."""
    with ExitStack() as stack:
        # A socket's path has to be short.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        names = {"folder": folder, "host": socket.gethostname().partition(".")[0]}
        config = CONFIG + more + (ACCOUNTING if accounting else "")
        (folder / "slurm.conf").write_text(config.format(**names))
        (folder / "slurmdbd.conf").write_text(DATABASE.format(**names))
        (folder / "key").write_bytes(os.urandom(128))
        for secret in ("key", "slurmdbd.conf"):
            (folder / secret).chmod(0o600)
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
        if accounting:
            plain = "--no-defaults", "--user=root", f"--datadir={folder}/db"
            cluster.ask("mariadb-install-db", *plain, "--auth-root-authentication-method=normal")
            daemon("mariadbd", *plain, f"--socket={folder}/db.sock")
            wait_for((folder / "db.sock").exists)
            daemon("slurmdbd", "-D")
            wait_for(lambda: cluster.ask("sacctmgr", "-n", "list", "qos"))
            cluster.ask("sacctmgr", "-i", "add", "cluster", "test")
        daemon("slurmctld", "-D")
        for node in ("n1", "n2"):
            daemon("slurmd", "-D", "-N", node)
        wait_for(lambda: cluster.ask("sinfo", "-h", "-p", "main", "-o", "%D %t") == "2 idle\n")
        yield cluster
        cluster.ask("scancel", "--me")
        wait_for(lambda: not cluster.ask("squeue", "-h"))


def new_project(folder):
    (folder / "my project").mkdir()
    write_simulation(folder / "my project", genes=200)
    return folder / "my project"


def printed(project):
    return (project / "printed").read_text()


def finish(run, status=0):
    """What a run printed. One that hangs fails its test."""
    try:
        assert run.wait(300) == status, printed(run.project)
    finally:
        run.kill()
    return printed(run.project)


def starts(project, chunk):
    """The numbers of the jobs that began a chunk of pairs."""
    path = project / f"starts-{chunk}"
    return path.read_text().split() if path.exists() else []
