// nvcc -ptx -arch=sm_75 math.cu -o math.ptx
#include <cuda_fp16.h>

#include "case.cuh"

// The large arguments take the slow path, which reduces them with a table of 2/pi.
CASE(approximate_common_f32) {
    if (t >= 24) return;
    float x = small(in[0]), y = fabsf((float)small(in[1]));
    give_floats(out, sinf(x), cosf(x * 1e20f), tanf(x * 1e6f), expf(x), logf(y), powf(y, x),
                atan2f(x, y), asinf(x / 8), tanhf(x), rsqrtf(y), cbrtf(x), hypotf(x, y), erff(x),
                log1pf(y), exp2f(x * 18), sinpif(x));
}

CASE(approximate_common_f64) {
    if (t >= 12) return;
    double x = small(in[0]), y = fabs(small(in[1]));
    give_floats(out, sin(x), cos(x * 1e200), tan(x * 1e12), exp(x * 90), log(y), pow(y, x),
                atan2(x, y), acos(x / 8), tanh(x), rsqrt(y), cbrt(x), hypot(x, y), erf(x),
                log10(y), expm1(x), sinh(x));
}

CASE(exact_functions) {
    float x = small(in[0]) * 100, y = small(in[1]), whole;
    double z = small(in[2]) * 1e6;
    int exponent;
    float fraction = frexpf(x, &exponent);
    give(out, bits(fmodf(x * 1e9f, y)), bits(remainderf(x, y)), bits(fmod(z, (double)y)),
         bits(roundf(x)), llround(z), lrintf(x), bits(fraction), exponent, bits(modff(x, &whole)),
         bits(ldexpf(y, t - 150)), bits(nextafterf(x, y)), bits(sqrt(fabs(z))), bits(x / y),
         bits(__fmaf_ru(x, y, y)), bits(__saturatef(y)), isfinite(x / (t % 2)));
}

CASE(halves) {
    __half a = __float2half((float)small(in[0])), b = __double2half(small(in[1]));
    __half2 c = __floats2half2_rn(small(in[2]), small(in[3])), d = __halves2half2(a, b);
    auto one = [](__half h) { return __half_as_ushort(h); };
    auto two = [](__half2 h) { return *(u32 *)&h; };
    give(out, one(a + b), one(__hmul_rn(a, b)), one(__hfma(a, b, a)), one(-a), one(__habs(b)),
         a < b, one(__hmax(a, b)), one(hfloor(a)), __half2int_rn(b), one(__int2half_rz(in[4])),
         two(__hadd2(c, d)), two(__hfma2_sat(c, d, c)), two(__hgt2(c, d)), __hble2(c, d),
         two(__lowhigh2highlow(__shfl_xor_sync(~0u, c, 1))), bits(__high2float(c)));
}
