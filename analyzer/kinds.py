"""The kinds of fact. Where a comment names a thing, `symbol` is that thing."""

# Every kind is frozen, as `Fact` is, though mypy wants that said again on each.
# mypy: disable-error-code="misc"
# fmt: off

from typing import Literal

from analyzer import spans
from analyzer.facts import Fact

# How a project fits together. These serve linking and the estimate, and most have no judge.

class Import(Fact): ...  # A Python module, dotted, as written
class Export(Fact): ...  # A name that native code binds for Python
class Provides(Fact): ...  # A package that the project itself makes
class Submodule(Fact): ...  # The path of a git submodule
class EntryPoint(Fact): ...
class Generated(Fact): ...  # The file says that a tool wrote it.
class Purpose(Fact): ...  # `inference`, `training`, `test` or `llm`
class OtherApi(Fact): ...  # `amd` or `intel`, whose API the file uses
class Hipified(Fact): ...  # The build translates its CUDA sources, as PyTorch's extensions do.
class ExtensionSource(Fact): ...  # A file name or pattern that such a build lists
class Declaration(Fact): ...  # The project's own name that looks like one of CUDA's

class Include(Fact):
    bracketed: bool

class Dismissal(Fact):  # The rules that a comment dismisses on `line`, or nothing for all
    reason: str

class Switch(Fact):  # A macro that a build turns on
    vendor: str  # Whose build it is, if one vendor's

class ForcedInclude(Switch): ...  # The header after a compiler's `-include`

class Option(Fact):  # A switch that a build declares
    is_on: bool | None  # By default

class OptionBranch(Fact): ...  # A switch. The lines are those of a build file that it turns on.
class CiToolchain(Fact): ...  # `amd` or `intel`, whose toolchain a CI job names

class BuildInput(Fact):  # A source, object, pattern or `folder/` that a build file names
    switches: tuple[str, ...]  # Those without which it is not reached

class Function(Fact): ...  # Its name. The lines are its extent.
class Kernel(Function): ...
class DeviceFunction(Function): ...
class PythonFunction(Function): ...

class HostFunction(Function):
    macros: tuple[str, ...]  # Those before its name, which may turn out to mean `__device__`

class Definition(Fact):
    body: str

class Macro(Definition): ...
class Constant(Definition): ...
class CudaDeclaration(Definition): ...  # A stub's or a shim's own version of a real CUDA name

# CUDA C++: names, launches and assembly

class Name(Fact):  # A name that the catalogue knows
    by_family: bool = False  # It matches a pattern there, and so may be the project's own.

class LookAlike(Fact): ...  # A name that only looks like CUDA's
class UnsignedHelper(Fact): ...  # `umin` and the like
class SpacedLaunch(Fact): ...
class DeviceLaunch(Fact): ...
class LaunchBounds(Fact): ...
class AccPragma(Fact): ...

class Launch(Fact):  # The kernel
    block: str

class SharedMemory(Fact):
    size: str  # An expression, in bytes
    raises_limit: bool = False

class LaunchShape(Fact):  # The kernel, or the function that launches it
    grid: tuple[str, ...]  # An expression for each axis
    block: tuple[str, ...]

class Ptx(Fact):  # The hardest instruction of an `asm` statement
    family: str

class PtxText(Fact):  # One for a file whose strings hold whole kernels
    lines: int

# CUDA C++: tests of the compiler, the toolkit or the GPU

Contents = Literal["nothing", "pragmas", "declarations", "error", "statements"]

class NvidiaGuard(Fact):  # The macro of nvcc's that an `#if` tests
    condition: str
    then: Contents
    otherwise: Contents

class ToolkitGuard(Fact):  # A header of NVIDIA's that an `#if` asks after, or its macro
    condition: str

class ArchValue(Fact): ...  # `__CUDA_ARCH__` outside an `#if`
class ErrorDirective(Fact): ...
class VersionTest(Fact): ...
class CapabilityTest(Fact): ...
class GpuNameTest(Fact): ...
class ErrorTest(Fact): ...  # The error code that a result is compared with
class EnumNumber(Fact): ...  # An enum that is compared with a number

# CUDA C++: warps

class WarpWidth(Fact):  # A constant
    lanes: int

class WidthUses(Fact):  # One for a file
    lines: int

class LaneArithmetic(Fact):
    width: str  # An expression for the number of lanes that it implies
    near_warp_operation: bool
    through: tuple[str, ...] = ()  # The warp operations and helpers that its function uses

class SyncMask(Fact):  # The intrinsic
    mask: str

class WarpOperation(Fact):
    width: str = ""  # An expression, where a shuffle states how many lanes it spans

class CompileTimeWidth(Fact): ...
class NarrowBallot(Fact): ...
class LaneShift(Fact): ...
class WarpsPerBlock(Fact): ...
class SquareBlock(Fact): ...  # A block that is a warp wide and a warp high
class WavefrontMacro(Fact): ...

# CUDA C++: habits that NVIDIA's hardware or compiler tolerates

class SpinLock(Fact): ...
class EarlyReturn(Fact): ...
class DivergentBarrier(Fact): ...
class StorageReuse(Fact): ...
class FloatAtomic(Fact): ...
class UnsafeAtomic(Fact): ...
class CallbackCall(Fact): ...
class FastEquality(Fact): ...
class Smid(Fact): ...
class GridSync(Fact): ...
class DeviceClock(Fact): ...
class PaddedVector(Fact): ...
class DoubleKernel(Fact): ...
class Variadic(Fact): ...
class Virtual(Fact): ...
class Recursive(Fact): ...

class VectorOperator(Fact):
    vector: str

class LocalArray(Fact):
    elements: str  # An expression

# CUDA C++: memory and textures, followed to their use

class FloatFilter(Fact): ...  # A texture that interpolates floating-point texels

class TexturePitch(Fact):
    pitch: str  # An expression, in bytes
    looks_unpadded: bool

class HostMemoryArgument(Fact):  # A kernel that is launched with managed or pinned memory
    position: int

class BitAtomic(Fact):  # A minimum, maximum or bitwise atomic
    parameters: tuple[tuple[str, int], ...]  # Each kernel and position that its address comes from
    is_managed: bool  # Its address is that of a `__managed__` variable.

class CollectiveAfterReturn(Fact):  # The intrinsic
    mask: str

# CUDA C++: what nvcc accepts, and HIP's compiler may not

Change = tuple[spans.Span, str]

class Respelling(Fact):
    changes: tuple[Change, ...]  # To a spelling that both take, if one is known

class ShortVectorList(Respelling): ...  # The vector's type
class LoneVectorValue(Respelling): ...  # As in `float4 v{1}`
class ZeroedObject(Respelling): ...  # `= {0}` for a type that may be another name of a vector
class HalfBits(Respelling): ...  # As in `__half_raw{0x3c00}`
class IndexCopy(Fact): ...  # `threadIdx` or its like, given whole to a `uint3`
class BracedLaunch(Respelling): ...  # A grid or a block in bare braces
class MisplacedQualifier(Respelling): ...
class ConstantOfObject(Respelling): ...  # `this`, or a reference, where a constant is needed
class MemberTemplate(Respelling): ...  # Of a type that depends on a parameter, without `template`
class Narrowing(Fact): ...
class RegisterKeyword(Fact): ...
class GluedMacro(Respelling): ...  # It touches the string before it.
class SkippedInitialiser(Respelling): ...
class StrayUnroll(Respelling): ...
class VoidArithmetic(Respelling): ...
class DevicePointerSum(Respelling): ...  # A `CUdeviceptr`
class DeviceMathsOnHost(Fact): ...
class HostMinMax(Fact): ...  # Of floating-point numbers
class UsesStd(Fact): ...  # The file brings `std::min` and `std::max` into scope.
class BareSpecialisation(Respelling): ...  # It and its `__device__` template run in other places.

class MacroSpecialisation(Respelling):  # Of a template that a macro may qualify
    macro: str
    written: str  # Its own `__host__` or `__device__`, if any

class BareDeclaration(Respelling):  # It names no space.
    written: str  # Its definition's spaces, or macros that may stand for them
    is_member: bool

class DeviceConstructor(Respelling): ...  # The type, where host code makes one

class SharedObject(Respelling):  # The type of a variable
    scope: str  # Its namespace, as written
    space: str  # `__shared__`, or a macro that may stand for it

class ConstructedType(Fact): ...  # A type whose default constructor does something

class TemplateAlias(Fact):  # A file-level name for one of a template's types
    template: str

class Signature(Fact):  # The function
    owner: str  # Its class, if any
    signature: str
    written: str  # `__host__`, `__device__`, both or neither; or macros that may mean both
    start: spans.Span  # Where another of those can go

    @property
    def space(self) -> str:
        return self.written or "__host__"

class Prototype(Signature): ...

class FunctionBody(Signature):
    is_inline: bool

class MissingOverload(Fact):
    count: int  # Of arguments

class TypedKernel(Respelling): ...  # A function given a kernel with no cast. The span is that.

# Kernels outside C++

class TritonKernel(Fact):
    tuned: bool

class TritonOption(Fact):
    count: str  # An expression

class TritonWarps(TritonOption): ...
class TritonCluster(TritonOption): ...

class TritonTiles(Fact):
    size: str  # An expression for their shared memory, in bytes
    is_tuned: bool  # It is one of the autotuner's choices.

class SizedKernel(Fact):
    code_lines: int

class NumbaKernel(SizedKernel): ...
class CuteKernel(SizedKernel): ...
class FortranKernel(SizedKernel): ...
class TritonPtx(Fact): ...
class TritonNvidia(Fact): ...
class NumbaWarp(Fact): ...

# Python's frameworks and packages

class TorchApi(Fact): ...
class DeviceTest(Fact): ...  # A test for CUDA that falls back to the CPU
class TorchCapability(Fact): ...
class TorchVersion(Fact): ...
class TorchGpuName(Fact): ...
class TorchExtension(Fact): ...
class Tf32(Fact): ...
class RocmGap(Fact): ...  # A setting that PyTorch has only for NVIDIA
class GradScaler(Fact): ...
class FrameworkCuda(Fact): ...
class OnnxProvider(Fact): ...
class Refusal(Fact): ...  # Code that fails on purpose away from NVIDIA
class WheelIndex(Fact): ...
class PackageUse(Fact): ...
class PackageGap(Fact): ...  # A part of a package that its ROCm version lacks

class PythonFp8(Fact):
    use: Literal["chosen", "listed", "paired"]  # `paired` with the other form of FP8

class UsesDevice(Fact): ...  # One for a file that puts a tensor on a device, by any name
class DefaultDevice(Fact): ...  # New tensors are made on the GPU from here on.
class PlainPath(Fact): ...  # A call that an `if` has other code for, when CUDA is missing

class TorchFeature(Fact):  # `torch.compile`, or a way to use several devices
    options: str  # Its arguments

class PeakFlops(Fact):  # The number, as written
    gpu: str

class NeutralForm(Fact):  # The span reads `text` on any device. A test's lines are all it guards.
    text: str
    safe: bool
    needs: tuple[int, int]  # The version of PyTorch

class ImportsEnd(Fact):
    binds_torch: bool
    has_constant: bool  # The patch's, from an earlier run

Where = Literal["host", "default", "unknown", "device"]  # `default`: made with no device named

class TensorFact(Fact):  # The operator
    where: Where

class Float64(TensorFact): ...
class HugeInteger(TensorFact): ...  # Beyond 32 bits
class Complex(TensorFact): ...
class DataShape(TensorFact): ...  # Its result's shape depends on the data.
class ValueRead(TensorFact): ...  # In each step of a model
class TensorOperator(TensorFact): ...  # One that some platform lacks

Need = Literal["required", "lazy", "optional", "never"]
Role = Literal["required", "optional", "locked", "ported"]

class PackageImport(Fact):
    need: Need

class Requirement(Fact):
    role: Role
    parent: str = ""  # The package that pulls this one in, if the file says

class GpuSetting(Fact):
    package: str

# Builds, bindings and binaries

Subject = Literal["architecture", "compiler", "nvcc-flag", "toolkit"]

class BuildLine(Fact):
    subject: Subject

class LibraryUse(Fact):
    library: str

class Link(LibraryUse): ...
class LibraryLoad(LibraryUse): ...
class NvidiaSubmodule(LibraryUse): ...
class BindingUse(LibraryUse): ...
class FortranHost(LibraryUse): ...
class Binding(Fact): ...
class ForeignCall(Fact): ...  # A call of CUDA's C API from another language
class OpenAcc(Fact): ...
class FastMath(Fact): ...
class UnsafeAtomicsFlag(Fact): ...
class WarpSizeFlag(Fact): ...
class HipOption(Fact): ...  # One that only some GPUs or versions of ROCm take
class HipMacroOption(Fact): ...  # `-D` or `-U` with a macro of HIP's

class CudaOnlyMacro(Fact):  # `-D` or `-U` with a macro that only CUDA's headers read
    twin: str  # The same option for HIP's

class HipArchitectures(Fact):
    names: tuple[str, ...]
    selects: bool  # The line sets the list to build for, and is no mere default.

class Standard(Fact):  # Of C++
    year: int
    for_gpu: bool

class Pin(Fact):  # The package, the library or `rocm`
    written: str
    below: tuple[int, ...]  # The first version that it rules out

class GpuBinary(Fact):  # `ptx`, `cubin`, `engine` or `library`
    libraries: tuple[str, ...] = ()

# Deployment

class Image(Fact): ...
class SystemPackage(Fact): ...
class ContainerRuntime(Fact): ...
class ClusterResource(Fact): ...
class GpuMachine(Fact): ...
class Scheduler(Fact): ...
class CiAction(Fact): ...
class CiRunner(Fact): ...
class NvidiaTool(Fact): ...
class GpuVariable(Fact): ...
