"""PTX's loads, stores and atomics, on generic addresses."""

from analyzer.port.header.instructions.opcodes import FLOATS, INTEGERS, Helper, Opcode

_TYPES = INTEGERS | FLOATS
# These serve `.b32` and `.b64` too, whose registers may hold a float or a pointer.
_REGISTERS = {"u32": "offramp_b32", "u64": "offramp_b64"}
_ORDERS = ("relaxed", "acquire", "release", "acq_rel")
_SCOPES = {"cta": "WORKGROUP", "gpu": "AGENT", "sys": "SYSTEM"}
_UPDATES = {name: f"fetch_{name}" for name in ("add", "min", "max", "and", "or", "xor")} | {
    "exch": "exchange"
}
_COUNTERS = {"inc": "atomicInc", "dec": "atomicDec"}


def helper(opcode: Opcode) -> Helper | None:
    if len(opcode.types) > 1 or opcode.types[0] not in _TYPES:
        return None
    if opcode.operation in ("ld", "st"):
        return _access(opcode, opcode.types[0])
    return _atomic(opcode, _TYPES[opcode.types[0]]) if opcode.operation in ("atom", "red") else None


def _access(opcode: Opcode, suffix: str) -> Helper | None:
    type, order = _TYPES[suffix], opcode.one_of(_ORDERS)
    held, value = _REGISTERS.get(suffix, type), "x.bits" if suffix in _REGISTERS else "x"
    if opcode.has_only("volatile"):
        load = f"*({'volatile ' * bool(opcode.modifiers)}offramp_untyped<{type}>::type*)at"
        store = f"{load} = {value}"
    elif order and opcode.has_only(order, opcode.one_of(_SCOPES)):
        load = f"__hip_atomic_load(({type}*)at, {_ordering(opcode)})"
        store = f"__hip_atomic_store(({type}*)at, {value}, {_ordering(opcode)})"
    else:
        return None
    if opcode.operation == "ld":
        return Helper(held, "size_t at", load)
    return Helper("void", f"size_t at, {held} x", store)


def _atomic(opcode: Opcode, type: str) -> Helper | None:
    name, place = opcode.one_of((*_UPDATES, *_COUNTERS, "cas")), f"({type}*)at"
    result, parameters = type if opcode.operation == "atom" else "void", f"size_t at, {type} x"
    if name in _COUNTERS and opcode.has_only(name, "relaxed", "gpu"):
        return Helper(result, parameters, f"{_COUNTERS[name]}({place}, x)")
    if not opcode.has_only(name, opcode.one_of(_ORDERS), opcode.one_of(_SCOPES)):
        return None
    if name == "cas":
        order, scope = _ordering(opcode).split(", ")
        failed = order.replace("ACQ_REL", "ACQUIRE").replace("RELEASE", "RELAXED")
        swap = f"__hip_atomic_compare_exchange_strong({place}, &x, y, {order}, {failed}, {scope}); "
        return Helper(result, f"{parameters}, {type} y", "x", swap)
    if name not in _UPDATES:
        return None
    update = f"__hip_atomic_{_UPDATES[name]}({place}, x, {_ordering(opcode)})"
    return Helper(result, parameters, update)


def _ordering(opcode: Opcode) -> str:
    order, scope = opcode.one_of(_ORDERS) or "relaxed", opcode.one_of(_SCOPES) or "gpu"
    return f"__ATOMIC_{order.upper()}, __HIP_MEMORY_SCOPE_{_SCOPES[scope]}"
