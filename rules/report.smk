from entronet.report import CAPTIONS


rule report:
    """Write the page, its figures, and the numbers that go into provenance.json."""
    input:
        read=parent(rules.read.output.dataset),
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
        direction=parent(rules.directed.output.directed),
        modulation=parent(rules.modulators.output.modulators),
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
        name=setting("name"),
        settings=setting("settings"),
        inputs=setting("inputs"),
        captions=CAPTIONS,
    shell:
        script("report")
