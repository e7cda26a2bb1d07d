"""`snakemake --logger entronet`: what `entronet run` shows of a run, as lines of JSON.

Snakemake finds its plugins by their packages' names, so this one stands beside entronet's.
"""

import json
import sys
from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

EVENT = "entronet event: "
_FIELDS = {
    LogEvent.JOB_INFO: ("rule_name",),
    LogEvent.PROGRESS: ("done", "total"),
    LogEvent.JOB_ERROR: ("rule_name", "rule_msg", "log"),
}


class LogHandler(LogHandlerBase):  # type: ignore[misc]
    # Snakemake's own text goes on beside these lines, for the log.
    writes_to_stream = writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True

    def emit(self, record: LogRecord) -> None:
        if fields := _FIELDS.get(getattr(record, "event", None)):
            event = {name: getattr(record, name) for name in fields}
            sys.stderr.write(f"{EVENT}{json.dumps(event)}\n")
