"""Lists the mechanical mutants of the toolchain: those in its C++, and those in the library's Sprout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PARTS = ("frontend/base", "frontend/syntax", "frontend/sema", "frontend/ir", "frontend/passes", "interp", "codegen",
         "runtime/std", "runtime")
# These only print or check the compiler's own data, so no program can show a fault in them.
LEFT_OUT = re.compile(r"/(format|verify|debug)/|/(printer|listings?|flow_graph)\.cpp")
TRACE_SIZE = 1 << 16  # As in plugin.cpp.
BOUNDARIES = {" < ": " <= ", " <= ": " < ", " > ": " >= ", " >= ": " > ", "..=": ".."}


@dataclass(frozen=True, order=True)
class Mutant:
    position: str  # FILE:LINE:COLUMN
    kind: str
    variable: str  # The environment variable that switches it on, and its value.
    value: str

    @property
    def part(self) -> str | None:
        if LEFT_OUT.search(self.position):
            return None
        return next((part for part in PARTS if self.position.startswith(part + "/")), None)

    def takes_effect_in(self, trace: bytes) -> bool:
        """The library's mutants leave no trace, so any test may kill them."""
        return self.variable != "SPROUT_MUTANT" or trace[int(self.value) % TRACE_SIZE] != 0


def compiler_flags(plugin: Path, root: Path, seed: int, one_in: int) -> list[str]:
    """Asking for remarks makes Clang keep source positions, also where -g is off."""
    options = [f"-mutant-root={root}", f"-mutant-seed={seed}", f"-mutant-one-in={one_in}"]
    return [f"-fplugin={plugin}", f"-fpass-plugin={plugin}", "-Rpass=mutants",
            *(word for option in options for word in ("-Xclang", "-mllvm", "-Xclang", option))]


def compiled_into(executable: Path) -> set[Mutant]:
    names = re.findall(rb"mutant (\d+) (\S+:\d+:\d+) ([a-z-]+)\0", executable.read_bytes())
    return {Mutant(position.decode(), kind.decode(), "SPROUT_MUTANT", id.decode()) for id, position, kind in names}


def operands_of(condition: str) -> Iterator[tuple[int, int]]:
    """Gives the start and end of each operand of the `&&` and `||` that stand outside brackets."""
    start = depth = 0
    for token in re.finditer(r"""'(?:\\.|[^'])'|"(?:\\.|[^"])*"|[()\[\]]| && | \|\| """, condition):
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth == 0 and token[0] in (" && ", " || "):
            yield start, token.start()
            start = token.end()
    yield start, len(condition)


def edits_of(line: str) -> Iterator[tuple[str, int, int, str]]:
    """Gives the kind of each mutant of a formatted line of Sprout, the span to replace, and its new text."""
    code = line.partition("//")[0]
    for old, new in BOUNDARIES.items():
        for found in re.finditer(re.escape(old), code):
            yield "boundary", found.start(), found.end(), new
    for found in re.finditer(r"\b(?:if|while) (?!let )([^{]+) \{", code):
        for start, end in operands_of(found[1]):
            for kind, value in (("always", "true"), ("never", "false")):
                yield kind, found.start(1) + start, found.start(1) + end, value
    if call := re.fullmatch(r"\s+([\w.:]+\(.*\);)\s*", code):
        yield "no-call", call.start(1), call.end(1), ""


def in_library(root: Path) -> Iterator[Mutant]:
    for file in sorted((root / "runtime/std").glob("*.spr")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            for kind, start, end, text in edits_of(line):
                yield Mutant(f"{file.relative_to(root)}:{number}:{start + 1}", kind, "SPROUT_LIBRARY_MUTANT",
                             f"{file.stem} {number} {line[:start]}{text}{line[end:]}")
