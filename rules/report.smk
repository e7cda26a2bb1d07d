from entronet.report import CAPTIONS


rule report:
    """Write the page, its figures, and the numbers that go into provenance.json."""
    input:
        read=cached(rules.read.output.dataset),
        dataset=cached(rules.prepare.output.dataset),
        binned=cached(rules.discretize.output.binned),
        threshold=cached(rules.threshold.output.threshold),
        networks=cached(rules.network.output.network),
        ranking=cached(rules.ranking.output.ranking),
        scores=cached(rules.evaluate.output.scores),
    output:
        summary="cache/report/{key}/summary.json",
        page=report(
            "cache/report/{key}/report.html",
            caption="captions/page.rst",
            category=wiring.result_name,
            labels={"file": "report"},
        ),
        figures=report(
            directory("cache/report/{key}/figures"),
            patterns=["{figure}.svg"],
            caption="captions/figure.rst",
            category=wiring.result_name,
            labels={"file": "{figure}"},
        ),
    log:
        "logs/report/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("report", with_stages=True),
        captions=CAPTIONS,
    shell:
        COMMAND
