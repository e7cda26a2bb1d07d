from entronet.report import CAPTIONS


rule figures:
    """Draw the figures that do not depend on a contrast."""
    input:
        read=parent(rules.read.output.dataset),
        dataset=parent(rules.prepare.output.dataset),
        threshold=parent(rules.threshold.output.threshold),
        networks=parent(rules.network.output.network),
        samples=parent(rules.samples.output.samples),
        scores=parent(rules.evaluate.output.scores),
    output:
        figures="cache/figures/{cache_key}/figures.json",
    log:
        "logs/figures/{cache_key}.log",
    resources:
        **wiring.resources,
    shell:
        script("figures")


rule report:
    """Write the page, its figures, and the numbers that go into provenance.json."""
    input:
        dataset=parent(rules.prepare.output.dataset),
        bins=parent(rules.discretize.output.binned, "bins"),
        witness_bins=parent(rules.discretize.output.binned, "witness_bins"),
        threshold=parent(rules.threshold.output.threshold),
        networks=parent(rules.network.output.network),
        ranking=parent(rules.ranking.output.ranking),
        samples=parent(rules.samples.output.samples),
        modules=parent(rules.modules.output.modules),
        regulons=parent(rules.regulons.output.regulons),
        changes=parent(rules.changes.output.changes),
        cohorts=parent(rules.join.output.cohorts),
        directed=parent(rules.directed.output.directed),
        modulators=parent(rules.modulators.output.modulators),
        figures=parent(rules.figures.output.figures),
        scores=parent(rules.evaluate.output.scores),
    output:
        summary="cache/report/{cache_key}/summary.json",
        page=report(
            "cache/report/{cache_key}/report.html",
            caption="captions/page.rst",
            category=wiring.result_name,
            labels={"file": "report"},
        ),
        figures=report(
            directory("cache/report/{cache_key}/figures"),
            patterns=["{figure}.svg"],
            caption="captions/figure.rst",
            category=wiring.result_name,
            labels={"file": "{figure}"},
        ),
    log:
        "logs/report/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        **wiring.settings_of("report"),
        captions=CAPTIONS,
    shell:
        script("report")
