"""PTX's sums and differences with a carry flag."""

from analyzer.port.header.instructions import integers
from analyzer.port.header.instructions.opcodes import INTEGERS, Helper, Opcode

_READING = ("addc", "subc", "madc")


def helper(opcode: Opcode) -> Helper | None:
    """NVIDIA's assembler subtracts by adding the complement, so a borrow is a flag of 0.

    PTX's manual says otherwise, and code that mixes sums with differences sees it.
    """
    reads, writes = opcode.operation in _READING, "cc" in opcode.modifiers
    operation, others = opcode.operation[:3], opcode.modifiers - {"cc"}
    if not (reads or writes) or opcode.types not in (("u32",), ("s32",), ("u64",), ("s64",)):
        return None
    type, unsigned = INTEGERS[opcode.types[0]], INTEGERS[f"u{opcode.types[0][1:]}"]
    parameters, terms = f"{type} a, {type} b", {"add": "a, b", "sub": "a, ~b"}.get(operation)
    if operation == "mad" and others in ({"lo"}, {"hi"}):
        product = integers.helper(Opcode("mul", others, opcode.types))
        parameters, terms = f"{parameters}, {type} c", product and f"{product.value}, c"
    elif others or not terms:
        return None
    flag = "offramp_carry()" if reads else int(operation == "sub")
    call = f"offramp_add_with_carry<{unsigned}, {str(writes).lower()}>({terms}, {flag})"
    return Helper(type, parameters, call)
