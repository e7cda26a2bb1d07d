"""Score the networks and the ranking."""

import json

from entronet.analysis.evaluation import Gold, score, score_table
from entronet.core.files import write_text
from entronet.core.store import load, load_field
from entronet.workflow.job import job

with job() as this:
    gold = load(this.input("gold"), Gold)
    scores = {
        path.stem: score(
            load_field(path, "source"), load_field(path, "target"), gold, directed=False
        )
        for path in this.each_input("networks") + this.each_input("ranking")
    }
    write_text(
        this.output("scores"), json.dumps({"scores": scores, "notes": gold.notes}, default=vars)
    )
    write_text(this.output("table"), score_table(scores))
