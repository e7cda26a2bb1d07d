# docs/settings.md lists every setting. Paths are relative to the folder you run in.

# One entry for each dataset. Its name becomes the folder under results/.
datasets:
  example:
    source: example/simulated_series_matrix.txt.gz # an accession such as GSE994, or a file
    annotation: example/simulated_platform.txt # leave out for an accession, or if rows are genes
    regulators: example/regulators.txt # leave out to test all pairs of genes
    gold_standard: example/network.tsv # known edges, to score the result against
    # select: [tissue=liver] # `entronet inspect SOURCE` shows what the samples have
    # contrast: status=tumour,normal # the regulators, modules and links that differ
    # split_by: sex # one network a group
    # covariates: [batch] # regressed out
    # unit: donor # samples of one donor count once
    # time: hours # with `series` and `perturbed`, tells the edges' direction

normalize:
  method: auto # none, if the values are normalised already

entropy:
  estimator: smooth # finds the most in few samples; docs/estimators.md has eleven others

network:
  criteria: [aracne, zero_one] # add relevance for every significant pair, which can be millions
  fdr: 0.05 # lower for fewer, surer edges
  dpi_tolerance: 0 # 0.1 or so lets ARACNE keep close triangles
  subsamples: 0 # 30 or so gives each edge a support, at several times the cost

ranking:
  enabled: true # false saves time if you want only the networks

chunks: auto # jobs a stage; raise it to spread a short run over more nodes

# For `entronet run --slurm`.
# slurm:
#   partition: compute
#   account: mylab
#   qos: normal
#   time: 30 # minutes a job; leave out to have it follow the job's size
#   jobs: 100
