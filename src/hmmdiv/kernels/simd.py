"""Vectors of floats for kernels: 16 float32 or 8 float64, with exp and log inlined.

The kernels' inner loops are a few vectors long, too short for the compiler's own vectoriser, and
libm's exp cannot be vectorised. LLVM maps these vectors to whatever registers the processor has.
`load` and `store` index an array's flat memory and check no bounds. All work only inside kernels.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, codegen, config
from numba.extending import models, overload, register_model

VECTOR_BYTES = 64

# Callers leave out an intrinsic's first argument, which numba's annotations do not say.
intrinsic: Any = extending.intrinsic


def has_avx512() -> bool:
    """Whether kernels are compiled for AVX-512."""
    features = config.CPU_FEATURES  # type: ignore[attr-defined]  # numba sets it as it is imported
    return "+avx512f" in (codegen.get_host_cpu_features() if features is None else features)


class _Format(NamedTuple):
    fraction_bits: int
    least_exponent: float  # exp clamps here, so that products of its results stay normal numbers
    exp_terms: int
    log_terms: int


_FORMATS = {32: _Format(23, -60.0, 6, 4), 64: _Format(52, -600.0, 13, 10)}


class _Vector(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype = dtype
        self.lanes = 8 * VECTOR_BYTES // dtype.bitwidth
        super().__init__(f"Vector({dtype})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _bits(vector: ir.VectorType) -> int:
    return 8 * VECTOR_BYTES // vector.count


def _call(builder: ir.IRBuilder, name: str, *values: ir.Value, scalar: bool = False) -> ir.Value:
    vector = values[-1].type
    signature = ir.FunctionType(vector.element if scalar else vector, [v.type for v in values])
    full_name = f"llvm.{name}.v{vector.count}f{_bits(vector)}"
    function = cgutils.get_or_insert_function(builder.module, signature, full_name)
    return builder.call(function, values, fastmath=("nnan", "reassoc") if scalar else ())


def _constant(vector: ir.VectorType, value: float) -> ir.Constant:
    return ir.Constant(vector, [value] * vector.count)


def _larger(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _polynomial(builder: ir.IRBuilder, x: ir.Value, coefficients: Sequence[float]) -> ir.Value:
    """Even and odd terms run as two Horner chains in x², which halves the latency."""
    square = builder.fmul(x, x)
    chains = []
    for part in (coefficients[1::2], coefficients[0::2]):
        value = _constant(x.type, part[-1])
        for coefficient in reversed(part[:-1]):
            value = _call(builder, "fmuladd", value, square, _constant(x.type, coefficient))
        chains.append(value)
    return _call(builder, "fmuladd", chains[0], x, chains[1])


def _address(context: Any, builder: ir.IRBuilder, kind: Any, array: Any, index: Any) -> ir.Value:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


@intrinsic
def lanes_of(_: Any, array: Any) -> Any:
    """How many of this array's elements a vector holds."""
    lanes = _Vector(array.dtype).lanes
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, lanes)


@intrinsic
def fill(_: Any, array: Any, value: Any) -> Any:
    """A vector of this array's element type with `value` in every lane."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        vector = context.get_value_type(signature.return_type)
        zero = ir.Constant(ir.IntType(32), 0)
        first = builder.insert_element(vector(ir.Undefined), values[1], zero)
        return builder.shuffle_vector(first, first, ir.VectorType(zero.type, vector.count)(None))

    return _Vector(array.dtype)(array, array.dtype), generate


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The vector that starts at a flat index."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        vector = context.get_value_type(signature.return_type)
        address = _address(context, builder, array, *values)
        return builder.load(builder.bitcast(address, vector.as_pointer()), align=4, typ=vector)

    return _Vector(array.dtype)(array, types.intp), generate


@intrinsic
def load_as(_: Any, like: Any, array: Any, index: Any) -> Any:
    """As `load`, but widened to the element type of `like`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        wide = context.get_value_type(signature.return_type)
        narrow = ir.VectorType(context.get_value_type(array.dtype), wide.count)
        address = _address(context, builder, array, *values[1:])
        loaded = builder.load(builder.bitcast(address, narrow.as_pointer()), align=4, typ=narrow)
        return builder.fpext(loaded, wide)

    return _Vector(like.dtype)(like, array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write a vector from a flat index on."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        address = _address(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, values[2].type.as_pointer()), align=4)

    return types.void(array, types.intp, _Vector(array.dtype)), generate


@intrinsic
def gather(_: Any, array: Any, base: Any, offsets: Any, first: Any) -> Any:
    """The vector of the elements at flat indices base + offsets[first + lane]."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        row = _address(context, builder, array, *values[:2])
        columns = _address(context, builder, offsets, *values[2:])
        result = context.get_value_type(signature.return_type)(ir.Undefined)
        for lane in map(ir.IntType(32), range(result.type.count)):
            column = builder.load(builder.gep(columns, [lane]))
            result = builder.insert_element(result, builder.load(builder.gep(row, [column])), lane)
        return result

    return _Vector(array.dtype)(array, types.intp, offsets, types.intp), generate


@intrinsic
def lanes_above(_: Any, a: Any, b: Any) -> Any:
    """An integer whose bit i is set where a[i] > b[i]."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        mask = builder.bitcast(builder.fcmp_ordered(">", *values), ir.IntType(a.lanes))
        return builder.zext(mask, ir.IntType(64))

    return types.int64(a, a), generate


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The first lane in a non-zero result of `lanes_above`."""
    return types.int64(types.int64), lambda _, b, __, values: b.cttz(*values, cgutils.true_bit)


@intrinsic
def largest(_: Any, a: Any) -> Any:
    """The largest lane."""
    return a.dtype(a), lambda _, b, __, v: _call(b, "vector.reduce.fmax", *v, scalar=True)


@intrinsic
def total(_: Any, a: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        zero = values[0].type.element(-0.0)
        return _call(builder, "vector.reduce.fadd", zero, *values, scalar=True)

    return a.dtype(a), generate


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    """The larger of each pair of lanes."""
    return a(a, a), lambda _, builder, __, values: _larger(builder, *values)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c."""
    return a(a, a, a), lambda _, builder, __, values: _call(builder, "fmuladd", *values)


@intrinsic
def zero_below(_: Any, a: Any, least: Any) -> Any:
    """a, with zero in each lane that is not above `least`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return builder.select(builder.fcmp_ordered(">", *values), values[0], values[0].type(None))

    return a(a, a), generate


@intrinsic
def exp(_: Any, a: Any) -> Any:
    """exp(a) for a up to about 80. Results under e⁻⁶⁰ (float32) or e⁻⁶⁰⁰ are raised to that."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        # exp(x) = 2ⁿ exp(r), with n = round(x / ln 2) and a Taylor series for r = x − n ln 2.
        vector, form = values[0].type, _FORMATS[a.dtype.bitwidth]
        integers = ir.VectorType(ir.IntType(_bits(vector)), vector.count)
        x = _larger(builder, values[0], _constant(vector, form.least_exponent))
        rounder = _constant(vector, 1.5 * 2**form.fraction_bits)  # leaves n in the lowest bits
        shifted = _call(builder, "fmuladd", x, _constant(vector, 1 / math.log(2)), rounder)
        n = builder.fsub(shifted, rounder)
        r = _call(builder, "fmuladd", n, _constant(vector, -math.log(2)), x)
        series = _polynomial(builder, r, [1 / math.factorial(k) for k in range(form.exp_terms)])
        power = builder.shl(
            builder.bitcast(shifted, integers), _constant(integers, form.fraction_bits)
        )
        return builder.bitcast(builder.add(builder.bitcast(series, integers), power), vector)

    return a(a), generate


@intrinsic
def log(_: Any, a: Any) -> Any:
    """The natural logarithm of positive, normal numbers."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        # x = 2ⁿ m with m in [√½, √2), and log m = 2 (s + s³/3 + …) with s = (m − 1) / (m + 1).
        vector, form = values[0].type, _FORMATS[a.dtype.bitwidth]
        integers = ir.VectorType(ir.IntType(_bits(vector)), vector.count)
        shift = _constant(integers, form.fraction_bits)
        bits = builder.bitcast(values[0], integers)
        lowest = builder.bitcast(_constant(vector, math.sqrt(0.5)), integers)
        n = builder.ashr(builder.sub(bits, lowest), shift)
        m = builder.bitcast(builder.sub(bits, builder.shl(n, shift)), vector)
        one = _constant(vector, 1.0)
        s = builder.fdiv(builder.fsub(m, one), builder.fadd(m, one))
        odd_terms = [2 / (2 * k + 1) for k in range(form.log_terms)]
        series = _polynomial(builder, builder.fmul(s, s), odd_terms)
        if a.dtype.bitwidth > 32:  # few processors convert 64-bit lanes
            n = builder.trunc(n, ir.VectorType(ir.IntType(32), vector.count))
        whole = builder.fmul(builder.sitofp(n, vector), _constant(vector, math.log(2)))
        return _call(builder, "fmuladd", s, series, whole)

    return a(a), generate


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return a(a, a), lambda _, builder, __, values: getattr(builder, instruction)(*values)

    @overload(operation)
    def on_vectors(a, b):  # type: ignore[no-untyped-def]  # numba wants both signatures equal
        return (lambda a, b: apply(a, b)) if isinstance(a, _Vector) and a == b else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
