"""PTX's arithmetic, logic and comparisons on integers."""

from analyzer.port.header.instructions.opcodes import (
    COMPARISONS,
    INTEGERS,
    Helper,
    Opcode,
    declared,
)

# Sums and products are made in the unsigned type U, since PTX wraps where C++ is undefined.
# W is twice as wide as the operands.
_EXPRESSIONS = {
    "add": "({U})a + b",
    "sub": "({U})a - b",
    "add sat": "offramp_fit<{T}>(({W})a + b)",
    "sub sat": "offramp_fit<{T}>(({W})a - b)",
    "mul lo": "({U})a * b",
    "mul hi": "({W})a * b >> {bits}",
    "mul wide": "({W})a * b",
    "mad lo": "({U})a * b + c",
    "mad hi": "({U})(({W})a * b >> {bits}) + c",
    "mad wide": "(unsigned long long)(({W})a * b) + c",
    "mul24 lo": "offramp_multiply_24(a, b)",
    "mul24 hi": "offramp_multiply_24(a, b) >> 16",
    "mad24 lo": "({U})offramp_multiply_24(a, b) + c",
    "mad24 hi": "({U})(offramp_multiply_24(a, b) >> 16) + c",
    "div": "b == 0 ? -1 : b < 0 && b + 1 == 0 ? 0 - ({U})a : ({U})(a / b)",
    "rem": "b == 0 ? -1 : b < 0 && b + 1 == 0 ? 0 : a % b",
    "sad": "c + (a < b ? ({U})b - a : ({U})a - b)",
    "abs": "a < 0 ? 0 - ({U})a : a",
    "neg": "0 - ({U})a",
    "min": "a < b ? a : b",
    "max": "a > b ? a : b",
    "and": "a & b",
    "or": "a | b",
    "xor": "a ^ b",
    "not": "~a",
    "cnot": "!a",
    "shl": "b < {bits} ? ({U})a << b : 0",
    "shr": "b < {bits} ? a >> b : -(a < 0)",
    "selp": "c ? a : b",
    **{f"setp {name}": test for name, test in COMPARISONS.items()},
    "setp ne": "a != b",
}


def helper(opcode: Opcode) -> Helper | None:
    name, suffix = " ".join((opcode.operation, *opcode.modifiers)), opcode.types[0]
    if name not in _EXPRESSIONS or len(opcode.types) > 1 or suffix not in INTEGERS:
        return None
    type, bits, sign = INTEGERS[suffix], int(suffix[1:]), "s" if suffix[0] == "s" else "u"
    wide = INTEGERS.get(f"{sign}{2 * bits}", "unsigned " * (sign == "u") + "__int128")
    unsigned = INTEGERS[f"u{max(bits, 32)}"]
    value = _EXPRESSIONS[name].format(T=type, U=unsigned, W=wide, bits=bits)
    if "wide" in opcode.modifiers:
        return Helper(wide, declared(value, type, c=wide), value) if bits < 64 else None
    others = {"shl": {"b": "unsigned"}, "shr": {"b": "unsigned"}, "selp": {"c": "bool"}}
    parameters = declared(value, type, **others.get(name, {}))
    # An untyped register may be a pointer.
    result = "offramp_b64" if suffix == "b64" else type
    return Helper("bool" if opcode.operation == "setp" else result, parameters, value)
