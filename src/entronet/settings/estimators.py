"""The estimators that can be chosen. Their code is in information/estimators/."""

ESTIMATORS = {
    "ml": ("dirichlet", "plug-in (maximum likelihood)"),
    "miller_madow": ("miller_madow", "Miller-Madow"),
    "jeffreys": ("dirichlet", "Jeffreys"),
    "laplace": ("dirichlet", "Laplace"),
    "schurmann_grassberger": ("dirichlet", "Schürmann-Grassberger"),
    "minimax": ("dirichlet", "minimax"),
    "chao_shen": ("chao_shen", "Chao-Shen"),
    "shrink": ("shrink", "James-Stein shrinkage"),
    "zipshrink": ("zero_inflated", "ZIPshrink"),
    "zinbshrink": ("zero_inflated", "ZINBshrink"),
    "nsb": ("nsb", "Nemenman-Shafee-Bialek (NSB)"),
}
"""Each estimator's module, where it stands under its name in capitals, and its name for people."""
SMOOTH = "smooth"
"""Estimates information between ordered bins, but no entropy."""
OF_INFORMATION = {SMOOTH: "smoothed plug-in"} | {name: e[1] for name, e in ESTIMATORS.items()}
"""The estimators that a network can use, with their names for people."""
