// Each kernel runs in two blocks of 64 threads. A thread has 16 random words at `in`, and room for
// 16 results at `out`. `scratch` is 256 zeroed words that all threads share.
#pragma once

typedef unsigned int u32;
typedef unsigned long long u64;

#define CASE(name)                                                                       \
    static __device__ __forceinline__ void name##_body(const u64 *, u64 *, u64 *, int);  \
    extern "C" __global__ void name(const u64 *input, u64 *output, u64 *scratch) {       \
        int row = blockIdx.x * blockDim.x + threadIdx.x;                                 \
        name##_body(input + 16 * row, output + 16 * row, scratch, threadIdx.x);          \
    }                                                                                    \
    static __device__ __forceinline__ void name##_body(const u64 *in, u64 *out, u64 *scratch, int t)

static __device__ inline u64 bits(float x) { return __float_as_uint(x); }
static __device__ inline u64 bits(double x) { return __double_as_longlong(x); }

// From -8 to 8.
static __device__ inline double small(u64 word) { return (long long)word * 0x1p-60; }

// Stores each value as a result.
template <typename... T> __device__ inline void give(u64 *out, T... values) {
    ((*out++ = values), ...);
}
template <typename... T> __device__ inline void give_floats(u64 *out, T... values) {
    give(out, bits(values)...);
}
