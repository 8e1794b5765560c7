// nvcc -ptx -arch=sm_75 --use_fast_math fast_math.cu -o fast_math.ptx
#include "case.cuh"

CASE(approximate_fast_f32) {
    if (t >= 24) return;
    float x = small(in[0]) / 3, y = fabsf((float)small(in[1])) + 0.1f;
    give_floats(out, sinf(x), cosf(x), tanf(x / 3), expf(x), exp10f(x / 2), logf(y), log2f(y),
                log10f(y), powf(y, x), x / y, 1 / y, sqrtf(y), rsqrtf(y), fminf(x, y),
                x * 1e-30f * 1e-10f, floorf(x));
}
