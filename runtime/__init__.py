"""Where work runs: worker processes, a cluster, threads and compiled kernels. Nothing here knows a puzzle."""
