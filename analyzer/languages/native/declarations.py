"""Whether a name is being declared where it stands, judged from the tokens around it."""

import re

from analyzer.languages.native.code import Code

_AFTER_TYPE = re.compile(
    r"(?:\b(?!(?:return|else|do|case|new|delete|throw|sizeof|const|volatile|static|extern|"
    r"inline|typedef|constexpr|__\w+__)\b)\w++(?:\s++const)?|[\w*]>)(?:\s*+[*&]++)*+\s*+$"
    r"|\(\s*\w*\s*\*\s*$|[*&]\s*(?:const|__restrict__)\s+$|##\s*$"
)
_DECLARING_SUFFIX = re.compile(r"\s*(?:##|=[^=])")
_LISTED = re.compile(r"\s*(?:[=,\[]|$)")
_LABEL = re.compile(r"\s*:(?!:)")
# A type, then names that each may have a first value, then a comma: `vector<int> a(3), b = 1, `
_DECLARATORS = re.compile(
    r"\s*+(?!return\b|else\b|do\b)(?:[\w:]++(?><[^()=]*>)?+[\s*&]++)+\w++\s*+(?=[(=\[,])"
    r"(?:[^()<]|\([^()]*+\))*,[\s*]*+"
)
_LONGEST_ENUM = 4000


def declares(code: Code, offset: int, word: str) -> bool:
    """For a name that may be the project's own: a variable, member, type, function or label."""
    rest = code.after(offset + len(word))
    before = code.before(offset).rstrip()
    # Inside a function, `a * f(x)` is a product.
    is_product = rest.startswith("(") and before.endswith(("*", "&")) and _in_body(code, offset)
    if (_follows_type(code, offset) and not is_product) or _DECLARING_SUFFIX.match(rest):
        return True
    if not before and _LABEL.match(rest):
        return True
    if not _LISTED.match(rest):
        return False
    # An enumerator, a name after a struct's brace, or a later name in one declaration.
    statement = code.text[max(0, offset - _LONGEST_ENUM) : offset].rpartition(";")[2].rstrip()
    is_later = before.endswith((",", "*")) and "(" not in before and "=" not in statement
    is_later = is_later or bool(_DECLARATORS.fullmatch(before))
    return is_later or statement.endswith("}") or "enum" in statement.split()


def redeclares(code: Code, offset: int, word: str) -> bool:
    """For a real CUDA name: whether a stub or a shim gives its own function or type here."""
    follows = code.text[offset + len(word) : offset + len(word) + 8].lstrip()[:1]
    if follows == "(":
        return (
            not word.endswith("__") and not _in_body(code, offset) and _follows_type(code, offset)
        )
    if follows == "=":
        return code.before(offset).split() == ["using"]
    return follows == ";" and "typedef" in code.before(offset)


def _follows_type(code: Code, offset: int) -> bool:
    return bool(_AFTER_TYPE.search(code.text[max(0, offset - 60) : offset]))


def _in_body(code: Code, offset: int) -> bool:
    function = code.function_at(offset)
    return function is not None and offset > function.start
