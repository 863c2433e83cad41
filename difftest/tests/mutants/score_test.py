"""Tests that each kind of mutant makes the change that it names, and only when it is switched on."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import mutants
import score

PROGRAM = """#include <cstdio>
static void bump(int& n) { ++n; }
int main(int one, char**) {
  int n = 0;
  bump(n);
  if (one == 1 && n == 5) n = 50;
  const int below = one < 1;
  std::printf("%d %d %d", n, below, -one >> 31);
}
"""


class Mutants(unittest.TestCase):
    def test_each_compiled_mutant_changes_one_thing(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch).resolve()
            (root / "sample.cpp").write_text(PROGRAM)
            flags = mutants.compiler_flags(Path(os.environ["MUTATION_PLUGIN"]), root, 0, 1)
            subprocess.run(["clang++-19", "-O1", *flags, "sample.cpp", "-o", "sample"], cwd=root, check=True)

            def output(mutant: mutants.Mutant | None) -> str:
                return subprocess.check_output([root / "sample"], env=score.environment(mutant), text=True)

            self.assertEqual(output(None), "1 0 -1")
            changed = {(each.position.split(":")[1], each.kind, output(each))
                       for each in mutants.compiled_into(root / "sample") if output(each) != output(None)}
            trace = score.trace_of([root / "sample"], root / "sample.trace")
            effective = {(each.position.split(":")[1], each.kind)
                         for each in mutants.compiled_into(root / "sample") if each.takes_effect_in(trace)}
        self.assertEqual(changed, {("5", "no-call", "0 0 -1"), ("6", "always", "50 0 -1"),
                                   ("7", "boundary", "1 1 -1"), ("8", "signedness", "1 0 1")})
        # Forcing `one == 1` to be false changes a branch, but not the output.
        self.assertEqual(effective, {(line, kind) for line, kind, _ in changed} | {("6", "never")})

    def test_the_library_gets_each_operand_of_a_condition_forced(self) -> None:
        line = "if f(a || b) && c != '(' { // x < y"
        edited = [line[:start] + text + line[end:] for _, start, end, text in mutants.edits_of(line)]
        self.assertEqual([each.partition(" {")[0] for each in edited],
                         ["if true && c != '('", "if false && c != '('", "if f(a || b) && true",
                          "if f(a || b) && false"])

    def test_the_library_loses_calls_and_boundaries_move(self) -> None:
        self.assertEqual(list(mutants.edits_of("  xs.push(i < n);")),
                         [("boundary", 11, 14, " <= "), ("no-call", 2, 17, "")])

    def test_the_report_counts_by_part_and_lists_survivors(self) -> None:
        def result(position: str, corpus: float | None, fuzzer: float | None) -> score.Result:
            return score.Result(2, position, "never", mutants.Mutant(position, "", "", "").part, True, corpus, fuzzer)

        text = score.report([result("interp/a.cpp:1:1", 2, 4), result("interp/a.cpp:2:1", None, 6),
                             result("runtime/std/map.spr:3:1", None, None)])
        self.assertIn("| interp | 2 | 1, median 2.0 s | 2, median 5.0 s | 2 |", text)
        self.assertIn("| runtime/std | 1 | 0 | 0 | 0 |", text)
        self.assertTrue(text.endswith("Survivors that took effect:\n    2 runtime/std/map.spr:3:1 never"))
