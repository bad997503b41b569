"""Fuzz the promise: compare symsml's verdicts on generated claims with a NumPy oracle.

A counterexample would hide a wrong proof, so the provers alone also get each refuted claim, and must refuse it.

python -m tests.fuzz.run --claims 100000
"""

import argparse
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import symsml
from symsml.checking import check_latex
from tests.fuzz.claims import generate
from tests.fuzz.oracle import oracle_refutes
from tests.proving import proves

# The hard search takes a second on each claim that it fails to refute, so only some claims get it.
SEARCH_EVERY, PROOF_STEPS, REFUSAL_STEPS = 100, 5_000, 1_000
FAULTS = ("proved but false", "refuted but true", "crashed", "contradicted itself")


def judge(seed):
    claim = generate(seed)
    try:
        result = check_latex(claim.latex, tuple(claim.given), search=seed % SEARCH_EVERY == 0, steps=PROOF_STEPS)
        if result.verdict == "refuted" and result.counterexample and proves(claim.latex, claim.given, REFUSAL_STEPS):
            return "contradicted itself"
    except symsml.ReadError:
        return "unread"
    except Exception:
        return "crashed"
    if "bug in symsml" in result.reason:
        return "contradicted itself"
    if result.verdict == "proved" and oracle_refutes(claim, seed, 16 if claim.is_mutant else 1):
        return "proved but false"
    if result.verdict == "refuted" and not claim.is_mutant:
        return "refuted but true"
    if result.verdict == "refuted" and not oracle_refutes(claim, seed, 150):
        return "refuted, unconfirmed"
    return f"{result.verdict} ({'mutant' if claim.is_mutant else 'true'})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--show", type=int, metavar="SEED", help="print one claim and its result")
    arguments = parser.parse_args()
    if arguments.show is not None:
        claim = generate(arguments.show)
        print(claim.latex, claim.given, symsml.check(claim.latex, claim.given), sep="\n")
        return 0
    seeds, counts = range(arguments.first, arguments.first + arguments.claims), Counter()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for seed, outcome in zip(seeds, pool.map(judge, seeds, chunksize=50), strict=True):
            counts[outcome] += 1
            if "(" not in outcome:
                print(f"seed {seed}: {outcome}", flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{count:8} {outcome}")
    return int(any(counts[fault] for fault in FAULTS))


if __name__ == "__main__":
    raise SystemExit(main())
