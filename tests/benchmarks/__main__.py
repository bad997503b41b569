"""python -m tests.benchmarks [NAME...]"""

import sys
from importlib import import_module

# Documents come first: a child's peak memory counts that of its parent, which SymPy would inflate.
BENCHMARKS = {
    "start_up": "documents",
    "growth": "documents",
    "edits": "edits",
    "small_claims": "claims",
    "large_expansions": "claims",
}

for name in sys.argv[1:] or BENCHMARKS:
    if name not in BENCHMARKS:
        sys.exit(f"choose from {', '.join(BENCHMARKS)}")
    print(name)
    for line in getattr(import_module(f"tests.benchmarks.{BENCHMARKS[name]}"), name)():
        print(f"  {line}", flush=True)
