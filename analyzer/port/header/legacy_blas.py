"""Writes a piece for each routine of cuBLAS's legacy API, `cublas.h`.

That API has no handle, takes letters for options and scalars by value, and returns results.
hipBLAS follows the newer one, which has the same arguments in the same order.
"""

from collections.abc import Iterator

_TYPES = {"S": "float", "D": "double", "C": "hipFloatComplex", "Z": "hipDoubleComplex"}
_REAL = {"S": "S", "D": "D", "C": "S", "Z": "D"}
_OPTIONS = {"op": "operation", "uplo": "fill", "diag": "diagonal", "side": "side"}
# How each word below is declared, for elements `T` whose parts are `R`.
_DECLARED = {"n": "int", "a": "{T}", "r": "{R}", "in": "const {T}*", "out": "{T}*"}
_GEMM = "a in n in n a out n"
_ALL, _REALS, _COMPLEX = "SDCZ", "SD", "CZ"
# Names, the element types that they come in, parameters, and the result's type.
_ROUTINES = [
    ("{T}nrm2 {T}asum", _REALS, "n in n", "{R}"),
    ("{R}{t}nrm2 {R}{t}asum", _COMPLEX, "n in n", "{R}"),
    ("I{t}amax I{t}amin", _ALL, "n in n", "int"),
    ("{T}dot", _REALS, "n in n in n", "{T}"),
    ("{T}dotu {T}dotc", _COMPLEX, "n in n in n", "{T}"),
    ("{T}scal", _ALL, "n a out n", ""),
    ("{T}{r}scal", _COMPLEX, "n r out n", ""),
    ("{T}axpy", _ALL, "n a in n out n", ""),
    ("{T}copy", _ALL, "n in n out n", ""),
    ("{T}swap", _ALL, "n out n out n", ""),
    ("{T}rot", _ALL, "n out n out n r a", ""),
    ("{T}{r}rot", _COMPLEX, "n out n out n r r", ""),
    ("{T}rotg", _REALS, "out out out out", ""),
    ("{T}rotm", _REALS, "n out n out n in", ""),
    ("{T}rotmg", _REALS, "out out out in out", ""),
    ("{T}gemv", _ALL, f"op n n {_GEMM}", ""),
    ("{T}gbmv", _ALL, f"op n n n n {_GEMM}", ""),
    ("{T}trmv {T}trsv", _ALL, "uplo op diag n in n out n", ""),
    ("{T}tbmv {T}tbsv", _ALL, "uplo op diag n n in n out n", ""),
    ("{T}tpmv {T}tpsv", _ALL, "uplo op diag n in out n", ""),
    ("{T}symv", _REALS, f"uplo n {_GEMM}", ""),
    ("{T}hemv", _COMPLEX, f"uplo n {_GEMM}", ""),
    ("{T}sbmv", _REALS, f"uplo n n {_GEMM}", ""),
    ("{T}hbmv", _COMPLEX, f"uplo n n {_GEMM}", ""),
    ("{T}spmv", _REALS, "uplo n a in in n a out n", ""),
    ("{T}hpmv", _COMPLEX, "uplo n a in in n a out n", ""),
    ("{T}ger", _REALS, "n n a in n in n out n", ""),
    ("{T}geru {T}gerc", _COMPLEX, "n n a in n in n out n", ""),
    ("{T}syr", _REALS, "uplo n r in n out n", ""),
    ("{T}her", _COMPLEX, "uplo n r in n out n", ""),
    ("{T}spr", _REALS, "uplo n r in n out", ""),
    ("{T}hpr", _COMPLEX, "uplo n r in n out", ""),
    ("{T}syr2", _REALS, "uplo n a in n in n out n", ""),
    ("{T}her2", _COMPLEX, "uplo n a in n in n out n", ""),
    ("{T}spr2", _REALS, "uplo n a in n in n out", ""),
    ("{T}hpr2", _COMPLEX, "uplo n a in n in n out", ""),
    ("{T}gemm", _ALL, f"op op n n n {_GEMM}", ""),
    ("{T}syrk", _ALL, "uplo op n n a in n a out n", ""),
    ("{T}herk", _COMPLEX, "uplo op n n r in n r out n", ""),
    ("{T}syr2k", _ALL, f"uplo op n n {_GEMM}", ""),
    ("{T}her2k", _COMPLEX, "uplo op n n a in n in n r out n", ""),
    ("{T}symm", _ALL, f"side uplo n n {_GEMM}", ""),
    ("{T}hemm", _COMPLEX, f"side uplo n n {_GEMM}", ""),
    ("{T}trsm {T}trmm", _ALL, "side uplo op diag n n a in n out n", ""),
]
# In C++ the function is an overload, so a file that also uses the newer API keeps that.
_PIECE = """\
//: +cublas{name}
#ifndef __cplusplus
#undef cublas{name}
#endif
static inline {result} cublas{name}({parameters}) {{
    {body}
}}
"""


def pieces() -> Iterator[str]:
    for names, letters, parameters, result in _ROUTINES:
        for letter in letters:
            real = _REAL[letter]
            for name in names.format(T=letter, t=letter.lower(), R=real, r=real.lower()).split():
                yield _piece(name, letter, parameters.split(), result)


def _piece(name: str, letter: str, words: list[str], result: str) -> str:
    types = {"T": _TYPES[letter], "R": _TYPES[_REAL[letter]]}
    declared, passed = [], ["offramp_blas_handle()"]
    for number, word in enumerate(words, 1):
        declared.append(f"{_DECLARED.get(word, 'char').format(**types)} a{number}")
        option = word in _OPTIONS and f"offramp_blas_{_OPTIONS[word]}(a{number})"
        passed.append(option or f"{'&' * (word in ('a', 'r'))}a{number}")
    if name.endswith("trmm"):  # The newer API can write its product elsewhere.
        passed += passed[-2:]
    body = f"offramp_blas_note(hipblas{name}({', '.join(passed)}{', &result' * bool(result)}));"
    if result := result.format(**types):
        zeroed = "memset((void*)&result, 0, sizeof result);"
        body = "\n    ".join((f"{result} result;", zeroed, body, "return result;"))
    return _PIECE.format(
        name=name, result=result or "void", parameters=", ".join(declared), body=body
    )
