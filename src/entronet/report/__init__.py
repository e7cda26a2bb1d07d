"""One self-contained page about a run."""

CAPTIONS = {
    "distributions": "Each sample's values as read and as prepared: the median, the middle half "
    "and the middle 90%. A sample that sticks out once prepared may be a poor one.",
    "components": "The samples along the two directions in which they differ most. Groups that lie "
    "apart link all the genes that differ between them.",
    "regulators": "The regulators whose targets differ most between the groups. A bar is hollow "
    "where chance could explain the difference.",
    "evidence": "Pairs are significant only where the observed curve runs far above the shuffled "
    "one. A line then marks the lowest threshold: genes with tied or missing values have their "
    "own, and sparser networks are cut higher.",
    "thresholds": "How many edges remain if you keep only the stronger ones.",
    "overlap": "The edges that the two criteria share, and those that only one keeps.",
    "degrees": "The degree distribution: how many genes have at least so many edges.",
    "precision": "Precision and recall against the gold standard, going down each list from its "
    "best pair. Higher is better.",
}
"""Each figure's caption, by the first word of its name."""
