#!/usr/bin/env python3
"""Measures how many mechanical mutants of the toolchain the corpus and the fuzzer kill.

It builds the real sources with a seeded sample of mutants in build-mutants/, and tries them one at
a time. docs/mutants.md explains the report.
"""

import argparse
import json
import os
import random
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import mutants
from mutants import Mutant

ROOT = Path(__file__).resolve().parents[3]
SOUND = ROOT / "build"
BUILD = ROOT / "build-mutants"
# Each mutant has this chance to be compiled in, which leaves over a thousand to draw from.
ONE_IN = 25
MEMORY_LIMIT = 4 << 30
CORPUS_SECONDS = 600


@dataclass
class Result:
    number: int
    mutant: Mutant
    # The seconds until it was killed, or None if it survived.
    corpus: float | None
    fuzzer: float | None


def build(seed: int) -> None:
    def cmake(*arguments: str | Path) -> None:
        subprocess.run(["cmake", *arguments], cwd=ROOT, check=True, stdout=sys.stderr)

    cmake("--preset", "release")
    cmake("--build", SOUND, "--target", "sprout", "difftest", "mutation_plugin")
    flags = mutants.compiler_flags(SOUND / "libmutation_plugin.so", ROOT, seed, ONE_IN)
    cmake("--preset", "release", "-B", BUILD, "-DSPROUT_MUTANTS=ON", f"-DCMAKE_CXX_FLAGS={shlex.join(flags)}")
    cmake("--build", BUILD, "--target", "sprout", "difftest")


def environment(mutant: Mutant | None) -> dict[str, str]:
    return {**os.environ, **({mutant.variable: mutant.value} if mutant else {})}


def sample(seed: int, count: int, parts: list[str]) -> list[Mutant]:
    """Every possible mutant has the same chance."""
    chance = random.Random(seed)
    found = [mutant for mutant in mutants.in_library(ROOT) if chance.randrange(ONE_IN) == 0]
    found += sorted(mutants.compiled_into(BUILD / "bin/sprout"))
    chance.shuffle(found)
    return [mutant for mutant in found if mutant.part in parts][:count]


def seconds_to_kill(command: list[str | Path], mutant: Mutant | None, limit: float, log: Path) -> float | None:
    """A mutant that makes `difftest` itself crash or hang is killed too."""
    start = time.monotonic()
    with log.open("w") as output:
        ran = subprocess.run(["timeout", "--kill-after=5", str(limit), *command], cwd=ROOT, env=environment(mutant),
                             stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    return time.monotonic() - start if ran.returncode != 0 else None


def attempt(mutant: Mutant | None, folder: Path, arguments: argparse.Namespace) -> tuple[float | None, float | None]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    corpus = seconds_to_kill(
        [SOUND / "bin/difftest", "corpus", "-j1", "--fail-fast", "--sprout", BUILD / "bin/sprout"],
        mutant, CORPUS_SECONDS, folder / "corpus.log")
    fuzz: list[str | Path] = [BUILD / "bin/difftest", "fuzz", "-j1", "--fail-fast", "--seed", str(arguments.seed),
                              "--seconds", str(arguments.seconds), *arguments.fuzz_options]
    limit = 3 * arguments.seconds + 60
    fuzzer = seconds_to_kill([*fuzz, "--reduce-seconds", "0", "--out", folder / "unreduced"],
                             mutant, limit, folder / "fuzz.log")
    if fuzzer is not None and corpus is None:
        # The corpus lacks this case, so it is worth reducing.
        seconds_to_kill([*fuzz, "--out", folder / "reduced"], mutant, limit + 60, folder / "reduce.log")
    return corpus, fuzzer


def kills(times: list[float | None]) -> str:
    killed = [each for each in times if each is not None]
    return f"{len(killed)}" + (f", median {statistics.median(killed):.1f} s" if killed else "")


def report(results: list[Result]) -> str:
    lines = ["| Part | Mutants | Killed by the corpus | By the fuzzer | By either |", "|---|---|---|---|---|"]
    for part in (*mutants.PARTS, "all"):
        if rows := [result for result in results if part in (result.mutant.part, "all")]:
            either = sum(row.corpus is not None or row.fuzzer is not None for row in rows)
            lines.append(f"| {part} | {len(rows)} | {kills([row.corpus for row in rows])} "
                         f"| {kills([row.fuzzer for row in rows])} | {either} |")
    for title, is_fuzzed in (("Killed only by the fuzzer", True), ("Survivors", False)):
        listed = [f"  {result.number:3} {result.mutant.position} {result.mutant.kind}" for result in results
                  if result.corpus is None and (result.fuzzer is not None) == is_fuzzed]
        lines += ["", f"{title}:", *listed] if listed else []
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="chooses the sample")
    parser.add_argument("--count", type=int, default=200, help="how many mutants to try")
    parser.add_argument("--seconds", type=float, default=60, help="the fuzzer's time for each")
    parser.add_argument("--parts", nargs="+", choices=mutants.PARTS, default=mutants.PARTS, metavar="PART")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("fuzz_options", nargs="*", help="more words for `difftest fuzz`, after `--`")
    arguments = parser.parse_args()

    build(arguments.seed)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    out = BUILD / f"seed-{arguments.seed}"
    if attempt(None, out / "none", arguments) != (None, None):
        sys.exit(f"error: the toolchain fails with no mutant switched on; see {out / 'none'}")

    def score(numbered: tuple[int, Mutant]) -> Result | None:
        index, mutant = numbered
        result = Result(index, mutant, *attempt(mutant, out / str(index), arguments))
        # A mutant of the library that does not compile is no fault that anyone could release.
        if b"the standard library has errors" in (out / str(index) / "corpus.log").read_bytes():
            return None
        print(json.dumps(asdict(result)), file=sys.stderr, flush=True)
        return result

    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = pool.map(score, enumerate(sample(arguments.seed, arguments.count, arguments.parts)))
    print(report([result for result in results if result is not None]))
    print(f"\nLogs and findings are in {out}, by the numbers above.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
