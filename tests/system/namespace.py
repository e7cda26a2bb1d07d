"""A private network and private mounts, so that a cluster or a tmpfs touches nothing else."""

import subprocess
from contextlib import contextmanager


@contextmanager
def namespace(setup):
    """Yield a function that prefixes a command to run inside. Its only interface is loopback."""
    script = f"ip link set lo up && {setup} && echo ready && exec cat"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["unshare", "--net", "--mount", "sh", "-c", script], **pipes) as holder:
        assert holder.stdout.readline() == "ready\n", "these tests need root"
        enter = ["nsenter", f"--target={holder.pid}", "--net", "--mount"]
        yield lambda *command, cwd="/": [*enter, "env", f"--chdir={cwd}", *map(str, command)]
