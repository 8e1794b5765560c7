// nvcc -ptx -arch=sm_75 language.cu -o language.ptx
#include <cassert>
#include <cstdio>

#include "case.cuh"

__constant__ float weights[5] = {0.125f, -0.25f, 1.5f, 3.0f};
__constant__ struct { char tag; double scale; short steps[3]; } settings = {'q', 2.5, {1, -2, 3}};
__device__ int primes[2][3] = {{2, 3, 5}, {7, 11, 13}};
__device__ const char *names[] = {"zero", "one", "two"};
__device__ int *middle = &primes[1][0];
__device__ u64 zeroed[128];

CASE(variables) {
    static __device__ short kept[3] = {4, -5, 6};
    u64 &own = zeroed[blockIdx.x * 64 + t];
    own += in[0];
    const float *generic = in[1] & 1 ? weights : (const float *)primes;
    give(out, bits(weights[in[0] % 5]), settings.steps[in[1] % 3], bits(settings.scale),
         primes[in[2] % 2][in[3] % 3], names[in[4] % 3][1], middle[(int)(in[5] % 5) - 2],
         kept[in[6] % 3], own, bits(generic[in[7] % 4]));
}

CASE(switches) {
    u32 state = in[0];
    for (int i = 0; i < 16; i++) {
        switch (in[i] % 13) {
        case 0: state += 7; break;
        case 1: state *= 3;  // Falls through.
        case 2: state ^= state >> 5; break;
        case 3: continue;
        case 4: state = __brev(state); break;
        case 5: state /= (u32)in[i] % 9 + 1; break;
        case 6: state = ~state; break;
        case 7: state <<= 1; break;
        case 8: if (state % 8 == 0) goto done; break;
        case 9: while (state % 4 != 0) state = state * 5 + 1; break;
        default: state--;
        }
        out[i] = state;
    }
done:
    out[0] = state;
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__device__ void quicksort(short *keys, int count) {
    if (count < 2) return;
    int below = 0;
    for (int i = 0; i < count; i++) {
        short key = keys[i];
        if (key <= keys[count - 1]) keys[i] = keys[below], keys[below++] = key;
    }
    quicksort(keys, below - 1);
    quicksort(keys + below, count - below);
}

CASE(recursion) {
    short keys[8];
    for (int i = 0; i < 8; i++) keys[i] = in[i];
    quicksort(keys, 8);
    for (int i = 0; i < 8; i++) out[i] = keys[i];
    out[8] = fibonacci(in[8] % 9);
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
    char width;
    short length;
    __device__ Strip(char width, short length) : width(width), length(length) {}
    __device__ int area() const override { return width * length; }
};
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[])(int) = {twice, negated, fibonacci};

CASE(virtual_calls) {
    Square square(in[0] % 100);
    Strip strip(in[1] % 100, in[2]);
    const Shape *shapes[] = {&square, &strip};
    give(out, shapes[in[3] % 2]->area(), operations[in[4] % 3](in[5] % 8));
}

CASE(heap) {
    Shape *shape = in[0] % 2 ? (Shape *)new Square(in[1] % 100) : new Strip(in[1] % 100, in[2]);
    int count = in[3] % 8 + 1, *list = (int *)malloc(count * sizeof(int));
    memset(list, 1, count * sizeof(int));
    list[in[4] % count] = shape->area();
    give(out, list[in[5] % count], list[0]);
    free(list);
    delete shape;
}

struct Body { char kind; float3 position; double mass; unsigned flags : 3; int charge : 9; };

__device__ __noinline__ Body moved(Body body, float2 by, signed char charge) {
    body.position.x += by.x, body.position.z -= by.y, body.charge += charge, body.flags++;
    return body;
}

CASE(structs) {
    __shared__ Body bodies[64];
    Body body;
    body.kind = in[0], body.position = make_float3(t, 1, 2), body.mass = in[1];
    body.flags = in[2], body.charge = in[3] % 100;
    bodies[t] = moved(body, make_float2(in[4] % 9, 0.5f), in[5]);
    __syncthreads();
    body = bodies[in[6] % 64];
    uchar4 pixel = ((const uchar4 *)in)[3];
    int4 four = __ldg((const int4 *)in + 2);
    give(out, body.kind, bits(body.position.x), bits(body.mass), body.flags, body.charge,
         pixel.x + pixel.w, four.y ^ four.z);
}

CASE(wide_integers) {
    unsigned __int128 a = (unsigned __int128)in[0] << 64 | in[1], b = a >> in[2] % 128 | 1;
    long long c = in[3], d = (long long)in[4] >> in[5] % 63 | 1;
    assert(b != 0);
    give(out, (u64)(a / b), (u64)(a % b), (u64)(a * b >> 64), c / d, c % d, c / 1000, in[3] % 97,
         __umul64hi(c, d), __mul64hi(c, d), bits((double)a), (int)c / (short)(d | 2));
}

CASE(integer_intrinsics) {
    int a = in[0], b = in[1], c = in[2];
    give(out, __popcll(in[0]), __clz(a >> t / 2), __ffsll(in[0] << t), __brevll(in[0]),
         __byte_perm(a, b, c), __funnelshift_l(a, b, c), __funnelshift_rc(a, b, t), __sad(a, b, c),
         __mul24(a, b), __umulhi(a, b), __hadd(a, b), __urhadd(a, b), __dp4a(a, b, c),
         __fns(a, t % 32, 2), abs(a), llmin(in[0], in[1]));
}

CASE(simd_intrinsics) {
    u32 a = in[0], b = in[1];
    give(out, __vadd4(a, b), __vaddss4(a, b), __vaddus2(a, b), __vsub2(a, b), __vsubus4(a, b),
         __vabsdiffu4(a, b), __vabsdiffs2(a, b), __vsadu4(a, b), __vavgu4(a, b), __vavgs2(a, b),
         __vmaxs4(a, b), __vminu2(a, b), __vcmpgtu4(a, b), __vsetlts2(a, b), __vabsss4(a),
         __vneg2(a));
}

CASE(printing) {
    if (blockIdx.x != 1 || t != 3) return;
    int n = in[0];
    double x = small(in[1]);
    printf("plain\n");
    printf("%d %i %u %x %X %o %c %% %5d|%-5d|%05d|%+d|% d\n", n, -n, n, n, n, n, 'w', t, t, -t, t, t);
    printf("%lld %llu %llx %ld %lu %hd %hu %#x %.5d\n", in[0], in[0], in[0], (long)in[1], (long)in[1], n, n, t, t);
    printf("%f %.2f %10.3f %-10.1f| %e %.3E %g %g %G %#.0f %a\n", x, x, x, x, x, x, x, x * 1e20, x * 1e-9, x, 1.5);
    printf("%f %f %g %f\n", (float)x, 1 / (x - x), -0.0, 1e22);
    printf("%s|%8s|%-8s|%.2s|%*d\n", names[1], names[2], names[0], names[0], 6, t);
}
