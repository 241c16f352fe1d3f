"""Writes a piece for each of PTX's loads, stores and atomic sums, in each type."""

from collections.abc import Iterator

_TYPES = {
    "u8": "unsigned char", "s8": "signed char", "u16": "unsigned short", "s16": "short",
    "u32": "unsigned", "s32": "int", "u64": "unsigned long long", "s64": "long long",
    "f32": "float", "f64": "double",
}  # fmt: skip
# These serve `.b32` and `.b64` too, whose registers may hold a float.
_REGISTERS = {"u32": "offramp_b32", "u64": "offramp_b64"}
_ORDERED = ("u32", "s32", "u64")
_SUMMED = (*_ORDERED, "f32", "f64")
_SCOPES = {"gpu": "AGENT", "sys": "SYSTEM"}


def pieces() -> Iterator[str]:
    yield "\n//: *\n"
    for suffix, type in _TYPES.items():
        for result, name, parameters, body in _functions(suffix, type):
            head = f"{result} offramp_ptx_{name}_{suffix}(size_t at{parameters})"
            yield f"OFFRAMP_DEVICE {head} {{ {body}; }}\n"


def _functions(suffix: str, type: str) -> Iterator[tuple[str, str, str, str]]:
    """Each one's result, name, parameters after the address, and body."""
    held = _REGISTERS.get(suffix, type)
    given, value = f", {held} x", "x.bits" if suffix in _REGISTERS else "x"
    for name, qualifier in (("", ""), ("_volatile", "volatile ")):
        place = f"*({qualifier}offramp_untyped<{type}>::type*)at"
        yield held, f"ld{name}", "", f"return {place}"
        yield "void", f"st{name}", given, f"{place} = {value}"
    for scope, hip_scope in _SCOPES.items() if suffix in _ORDERED else ():
        for load, store in (("relaxed", "relaxed"), ("acquire", "release")):
            loaded = f"__hip_atomic_load(({type}*)at, {_order(load, hip_scope)})"
            stored = f"__hip_atomic_store(({type}*)at, {value}, {_order(store, hip_scope)})"
            yield held, f"ld_{load}_{scope}", "", f"return {loaded}"
            yield "void", f"st_{store}_{scope}", given, stored
    if suffix in _SUMMED:
        yield type, "atom_add", f", {type} x", f"return atomicAdd(({type}*)at, x)"
        yield "void", "red_add", f", {type} x", f"atomicAdd(({type}*)at, x)"


def _order(order: str, scope: str) -> str:
    return f"__ATOMIC_{order.upper()}, __HIP_MEMORY_SCOPE_{scope}"
