"""Read a dataset's files."""

from entronet.errors import InputError
from entronet.files import file_digest
from entronet.readers import read_files
from entronet.workflow.job import job
from entronet.workflow.store import save

with job() as this:
    paths = {role: this.input(role) for role in this.settings["sha256"]}
    dataset = read_files(paths, this.settings["platform"], this.settings["transpose"])
    for role, path in paths.items():
        if file_digest(path) != this.settings["sha256"][role]:
            raise InputError(f"{path} changed after the run began. Run the command again.")
    save(this.output("dataset"), dataset)
