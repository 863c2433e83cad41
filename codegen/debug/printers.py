"""Makes gdb print values as Sprout does. `-g` puts this in the executable, and calls `install`.

DWARF cannot describe a map, or an array of values that vary in form. So this reads memory by the
compiler's own table of layouts, in which a type is a position.
"""

import json
import struct
from typing import Any, Iterable, Optional

import gdb  # type: ignore[import]

Layout = dict[str, Any]

FIRST_ADDRESS = 65536
WORD = 8
LENGTH_OFFSET, ELEMENTS_OFFSET = 8, 24
MASK_OFFSET, SLOTS_OFFSET, USED_BIT = 8, 16, 1 << 31
MOST_VALUES = 200
DEEPEST = 20
ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\0"}


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


def number(address: int, size: int = WORD, signed: bool = False) -> int:
    return int.from_bytes(read(address, size), "little", signed=signed)


def quoted(text: str, quote: str) -> str:
    return quote + "".join({**ESCAPES, quote: "\\" + quote}.get(c, c) for c in text) + quote


class Reader:
    def __init__(self, layouts: list[Layout]) -> None:
        self.layouts = layouts
        self.values_left = MOST_VALUES
        self.depth = 0

    def show(self, kind: int, address: int) -> str:
        layout = self.layouts[kind]
        if self.depth == DEEPEST:
            return "..."
        self.depth += 1
        self.values_left -= 1
        text: str = getattr(self, "show_" + layout["form"])(layout, address)
        self.depth -= 1
        return text

    def join(self, texts: Iterable[str]) -> str:
        shown = []
        for text in texts:
            shown.append(text if self.values_left >= 0 else "...")
            if self.values_left < 0:
                break
        return ", ".join(shown)

    def show_opaque(self, layout: Layout, address: int) -> str:
        return f"<{layout['name']}>"

    def show_scalar(self, layout: Layout, address: int) -> str:
        name, size = layout["name"], layout["size"]
        value = number(address, size, signed=name.startswith("i"))
        if name == "bool":
            return "true" if value else "false"
        if name == "char":
            return quoted(chr(value), "'")
        if name == "f32":
            return repr(float(f"{struct.unpack('<f', read(address, size))[0]:.7g}"))
        return repr(struct.unpack("<d", read(address, size))[0] if name == "f64" else value)

    def elements(self, layout: Layout, address: int) -> tuple[int, range]:
        return self.elements_after(layout, number(address))

    def elements_after(self, layout: Layout, header: int) -> tuple[int, range]:
        """The type of an array's elements, and their addresses."""
        first, size = number(header + ELEMENTS_OFFSET), self.layouts[layout["element"]]["size"]
        length = number(header + LENGTH_OFFSET)
        return layout["element"], range(first, first + length * max(size, 1), max(size, 1))

    def fields(self, layout: Layout, address: int) -> list[tuple[Layout, int]]:
        return [(self.layouts[kind], address + at) for _, kind, at in layout["variants"][0][1]]

    def show_array(self, layout: Layout, address: int) -> str:
        return self.show_elements(layout, number(address))

    def show_elements(self, layout: Layout, header: int) -> str:
        kind, places = self.elements_after(layout, header)
        return "[" + self.join(self.show(kind, place) for place in places) + "]"

    def show_string(self, layout: Layout, address: int) -> str:
        _, places = self.elements(*self.fields(layout, address)[0])
        text = read(places.start, min(len(places), MOST_VALUES)).decode(errors="replace")
        return quoted(text, '"') + ("..." if len(places) > MOST_VALUES else "")

    def entries(self, layout: Layout, address: int) -> Iterable[list[str]]:
        """See runtime/primitives/hash_index.cpp for how a removed one is marked."""
        entries, (_, holes), index = self.fields(layout, address)
        kind, places = self.elements(*entries)
        hashes = 0
        if number(holes):
            table = self.elements(*index)[1].start
            hashes = table + SLOTS_OFFSET + 4 * (number(table + MASK_OFFSET, 4) + 1)
        for position, place in enumerate(places):
            if not hashes or number(hashes + 4 * position, 4) >= USED_BIT:
                parts = self.layouts[kind]["variants"][0][1]
                yield [self.show(part, place + offset) for _, part, offset in parts]

    def show_map(self, layout: Layout, address: int) -> str:
        return "{" + self.join(": ".join(entry) for entry in self.entries(layout, address)) + "}"

    def show_set(self, layout: Layout, address: int) -> str:
        members = self.entries(*self.fields(layout, address)[0])
        return "{" + self.join(key for key, _ in members) + "}"

    def show_deque(self, layout: Layout, address: int) -> str:
        ring, (_, head), (_, count) = self.fields(layout, address)
        kind, places = self.elements(*ring)
        order = range(number(head), number(head) + number(count))
        return "[" + self.join(self.show(kind, places[i % len(places)]) for i in order) + "]"

    def show_boxed(self, layout: Layout, address: int) -> str:
        cell = number(address)
        if cell < FIRST_ADDRESS:
            return self.show_variant(layout["variants"][cell], address)
        return self.show_variants(layout, cell)

    def show_variants(self, layout: Layout, address: int) -> str:
        offset, width = layout["tag"]
        variant = number(address + offset, width) - layout["first"] if width else -1
        if not 0 <= variant < len(layout["variants"]):
            variant = layout["payload"]
        return self.show_variant(layout["variants"][variant], address)

    def show_variant(self, variant: tuple[str, list[Any]], address: int) -> str:
        name, fields = variant
        parts = self.join(
            (f"{label}: " if label else "") + self.show(kind, address + offset)
            for label, kind, offset in fields
        )
        if not name:
            return f"({parts},)" if len(fields) == 1 else f"({parts})"
        if not fields:
            return name
        return f"{name} {{ {parts} }}" if fields[0][0] else f"{name}({parts})"


class Printer:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


def install(table: str) -> None:
    layouts: list[Layout] = json.loads(table)
    kinds: dict[str, Optional[int]] = {}
    for position, layout in enumerate(layouts):
        # Two types of one name are left to gdb.
        kinds[layout["name"]] = None if layout["name"] in kinds else position

    def printer_for(value: Any) -> Optional[Printer]:
        try:
            if value.type.code == gdb.TYPE_CODE_REF:
                return array_printer(value)
            kind = kinds.get(value.type.name) if value.type.code == gdb.TYPE_CODE_STRUCT else None
            if kind is None or layouts[kind]["form"] in ("opaque", "array") or not value.address:
                return None
            return Printer(Reader(layouts).show(kind, int(value.address)))
        except gdb.MemoryError:
            return Printer("<not allocated>")
        except (gdb.error, ValueError, IndexError, OverflowError):
            return None

    def array_printer(reference: Any) -> Optional[Printer]:
        kind = kinds.get(reference.type.target().name)
        if kind is None or layouts[kind]["form"] != "array":
            return None
        header = int(reference.referenced_value().address)
        return Printer(Reader(layouts).show_elements(layouts[kind], header))

    gdb.current_objfile().pretty_printers.append(printer_for)
