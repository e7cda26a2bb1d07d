"""A private network and private mounts, so that a cluster or a tmpfs touches nothing else."""

import subprocess
from contextlib import contextmanager


@contextmanager
def namespace(setup):
    """Yield a function that prefixes a command to run inside. Its only interface is loopback."""
    # With 127.0.0.1 alone, getaddrinfo takes it that there is no IPv4, and Slurm fails.
    script = (
        f"ip link set lo up && ip addr add 127.0.0.2 dev lo && {setup} && echo ready && exec cat"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["unshare", "--net", "--mount", "sh", "-c", script], **pipes) as holder:
        assert holder.stdout.readline() == "ready\n", "these tests need root"
        enter = ["nsenter", f"--target={holder.pid}", "--net", "--mount"]
        yield lambda *command, cwd="/": [*enter, "env", f"--chdir={cwd}", *map(str, command)]
