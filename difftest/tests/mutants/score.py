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
SECONDS_TO_HANG = 400
USUAL_ENGINES = "interp,O0,O2"
OTHER_ENGINES = "plain,shared,parts,threads-O0"

Command = list[str | Path]


@dataclass
class Result:
    number: int
    position: str
    kind: str
    part: str | None
    # Whether it would change a value in any test.
    takes_effect: bool
    # The processor seconds until it was killed, or None if it survived.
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


def seconds_to_fail(command: Command, variables: dict[str, str], log: Path) -> float | None:
    """A mutant that makes `difftest` itself crash or hang is killed too."""
    with log.open("w") as output:
        child = subprocess.Popen(["timeout", "--kill-after=5", str(SECONDS_TO_HANG), *command], cwd=ROOT,
                                 env=variables, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        _, child.returncode, usage = os.wait4(child.pid, 0)
    return usage.ru_utime + usage.ru_stime if child.returncode != 0 else None


def trace_of(command: Command, file: Path) -> bytes:
    """Runs a test with no mutant switched on, and keeps in `file` which ones would have taken effect."""
    if not file.exists():
        unfinished = file.with_suffix(".unfinished")
        unfinished.write_bytes(bytes(mutants.TRACE_SIZE))
        log = file.with_suffix(".log")
        if seconds_to_fail(command, {**os.environ, "SPROUT_MUTANT_TRACE": str(unfinished)}, log) is not None:
            sys.exit(f"error: the toolchain fails with no mutant switched on; see {log}")
        unfinished.rename(file)
    return file.read_bytes()


class Tests:
    """The corpus and the fuzzer, each with the trace that says which mutants it could kill."""

    def __init__(self, fuzz: Command, folder: Path, pool: ThreadPoolExecutor) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.fuzz = fuzz
        self.corpus: Command = [SOUND / "bin/difftest", "-j1", "--fail-fast", "--sprout", BUILD / "bin/sprout"]
        cases = subprocess.check_output([*self.corpus, "--list", "corpus"], cwd=ROOT, text=True).splitlines()
        fuzz_trace = pool.submit(trace_of, self.unreduced(folder), folder / "fuzz.trace")

        def traces_on(engines: str, cases: list[str]) -> dict[str, bytes]:
            return dict(zip(cases, pool.map(lambda case: trace_of(
                [*self.corpus, "--engines", engines, case],
                folder / f"{engines}-{case.replace('/', '-')}.trace"), cases)))

        self.usual_traces = traces_on(USUAL_ENGINES, cases)
        # The plain interpreter is quadratic on the cases in scale/.
        self.other_traces = traces_on(OTHER_ENGINES, [case for case in cases if "/scale/" not in case])
        self.fuzz_trace = fuzz_trace.result()

    def unreduced(self, folder: Path) -> Command:
        return [*self.fuzz, "--reduce-seconds", "0", "--out", folder / "unreduced"]

    def attempt(self, number: int, mutant: Mutant, folder: Path) -> Result:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()

        def run(command: Command, name: str) -> float | None:
            return seconds_to_fail(command, environment(mutant), folder / f"{name}.log")

        usual = [case for case, trace in self.usual_traces.items() if mutant.takes_effect_in(trace)]
        # The other engines are worth their time only where the usual ones do not reach the mutant.
        other = [case for case, trace in self.other_traces.items()
                 if mutant.takes_effect_in(trace) and case not in usual]
        corpus = None
        for engines, cases in ((USUAL_ENGINES, usual), (OTHER_ENGINES, other)):
            if cases and corpus is None:
                corpus = run([*self.corpus, "--engines", engines, *cases], "corpus")
        is_fuzzed = mutant.takes_effect_in(self.fuzz_trace)
        fuzzer = run(self.unreduced(folder), "fuzz") if is_fuzzed else None
        if fuzzer is not None and corpus is None:
            # The corpus lacks this case, so it is worth reducing.
            run([*self.fuzz, "--out", folder / "reduced"], "reduce")
        # A mutant of the library that does not compile is no fault that anyone could release.
        is_valid = corpus is None or b"the standard library has errors" not in (folder / "corpus.log").read_bytes()
        return Result(number, mutant.position, mutant.kind, mutant.part if is_valid else None,
                      bool(usual or other) or is_fuzzed, corpus, fuzzer)


def kills(times: list[float | None]) -> str:
    killed = [each for each in times if each is not None]
    return f"{len(killed)}" + (f", median {statistics.median(killed):.1f} s" if killed else "")


def report(results: list[Result]) -> str:
    lines = ["| Part | Mutants | Killed by the corpus | By the fuzzer | By either |", "|---|---|---|---|---|"]
    for part in (*mutants.PARTS, "all"):
        if rows := [result for result in results if part in (result.part, "all")]:
            either = sum(row.corpus is not None or row.fuzzer is not None for row in rows)
            lines.append(f"| {part} | {len(rows)} | {kills([row.corpus for row in rows])} "
                         f"| {kills([row.fuzzer for row in rows])} | {either} |")
    for title, fate in (("Killed only by the fuzzer", (True, True)), ("Survivors that took effect", (False, True)),
                        ("Survivors that never did", (False, False))):
        listed = [f"  {result.number:3} {result.position} {result.kind}" for result in results
                  if result.corpus is None and (result.fuzzer is not None, result.takes_effect) == fate]
        lines += ["", f"{title}:", *listed] if listed else []
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="chooses the sample")
    parser.add_argument("--count", type=int, default=200, help="how many mutants to try")
    parser.add_argument("--programs", type=int, default=750, help="how many the fuzzer gets for each")
    parser.add_argument("--parts", nargs="+", choices=mutants.PARTS, default=mutants.PARTS, metavar="PART")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("fuzz_options", nargs="*", help="more words for `difftest fuzz`, after `--`")
    arguments = parser.parse_args()

    build(arguments.seed)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    out = BUILD / f"seed-{arguments.seed}"
    # An interrupted run goes on where it stopped, unless the build or the options have changed.
    settings = repr((arguments.programs, arguments.parts, arguments.fuzz_options,
                     [path.stat().st_mtime for path in sorted(BUILD.glob("bin/*"))]))
    if not (out / "settings").exists() or (out / "settings").read_text() != settings:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        (out / "settings").write_text(settings)
    fuzz: Command = [BUILD / "bin/difftest", "fuzz", "-j1", "--fail-fast", "--seed", str(arguments.seed),
                     "--count", str(arguments.programs), *arguments.fuzz_options]

    def score(numbered: tuple[int, Mutant]) -> Result:
        number, mutant = numbered
        saved = out / str(number) / "result.json"
        if not saved.exists():
            saved.write_text(json.dumps(asdict(tests.attempt(number, mutant, saved.parent))))
        print(f"{saved.read_text()} {mutant.variable}={shlex.quote(mutant.value)}", file=sys.stderr, flush=True)
        return Result(**json.loads(saved.read_text()))

    with ThreadPoolExecutor(arguments.jobs) as pool:
        tests = Tests(fuzz, out / "traces", pool)
        results = pool.map(score, enumerate(sample(arguments.seed, arguments.count, arguments.parts)))
    print(report([result for result in results if result.part is not None]))
    print(f"\nLogs and findings are in {out}, by the numbers above.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
