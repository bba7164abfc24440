"""Every timing benchmark, one after another. It takes about an hour on two cores."""

import subprocess
import sys

RUNS = (
    "pipeline",
    "pipeline --sizes 45000 450000 --inputs skewed huge-target multilingual thesaurus",
    "pipeline --inputs reviewed/sp.csv reviewed/cifar100n.csv waisda.csv",
    "operations",
    "serving",
    "peers",
    "methods cost",
    "similarity",
    "importing",
    "publishing",
    "linking_speed",
    "campaign --only speed",
)

failed = []
for run in RUNS:
    print(f"## python -m benchmarks.{run}\n", flush=True)
    if subprocess.call([sys.executable, "-m", *f"benchmarks.{run}".split()]):
        failed.append(run)
sys.exit(f"These did not finish: {'; '.join(failed)}" if failed else 0)
