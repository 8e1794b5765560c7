// The CUDA C++ that the lessons are measured against. `cargo benchmark` builds and runs it.
//
//   peers                     prints the card's name, then the libraries' versions
//   peers WORK SIZE...        prints the median time in seconds, a line for each size
//   peers matmul 4096x4096x4096 512x512x512
//
// Every result is checked on the CPU. A wrong one ends the program with status 1.
#include <cublas_v2.h>
#include <curand_kernel.h>

#include <cmath>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>
#include <map>
#include <string>

#include "harness.cuh"

// Up to three extents, written as 8, 8x4 or 8x4x2. Their order is that of the lesson's options.
struct Size {
  int x = 1, y = 1, z = 1;
};

static void check(cublasStatus_t code) {
  require(code == CUBLAS_STATUS_SUCCESS, cublasGetStatusString(code));
}

static cublasHandle_t blas() {
  static cublasHandle_t handle = nullptr;
  if (!handle) check(cublasCreate(&handle));
  return handle;
}

// Times a CUB call, with its scratch space allocated outside the timing.
template <class F> double cub_seconds(F call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  Buffer<u8> scratch(bytes);
  return median_seconds([&] { check(call(scratch.p, bytes)); });
}

static double add(Size size) {
  int n = size.x;
  RandomBuffer<float> a(n, 1), b(n, 2);
  Buffer<float> c(n);
  double seconds = median_seconds([&] {
    check(cub::DeviceTransform::Transform(cuda::std::make_tuple(a.p, b.p), c.p, n,
                                          cuda::std::plus<float>{}));
  });
  auto got = c.host();
  for (int i = 0; i < n; i++) require(got[i] == input<float>(1, i) + input<float>(2, i), "wrong sum");
  return seconds;
}

static double sum(Size size) {
  int n = size.x;
  RandomBuffer<float> values(n, 1);
  Buffer<float> total(1);
  double seconds = cub_seconds([&](void *scratch, size_t &bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, values.p, total.p, n);
  });
  double want = 0;
  for (int i = 0; i < n; i++) want += input<float>(1, i);
  require(std::abs(total.host()[0] - want) <= 1e-6 * want, "wrong total");
  return seconds;
}

static double scan(Size size) {
  int n = size.x;
  RandomBuffer<u32> values(n, 1);
  Buffer<u32> sums(n);
  double seconds = cub_seconds([&](void *scratch, size_t &bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, values.p, sums.p, n);
  });
  auto got = sums.host();
  u32 want = 0;
  for (int i = 0; i < n; i++) require(got[i] == (want += input<u32>(1, i)), "wrong prefix sum");
  return seconds;
}

template <bool ALL_EQUAL> double histogram(Size size) {
  constexpr u8 THE_BYTE = 0x5A;
  int n = size.x;
  RandomBuffer<u8> values(n, 1);
  if (ALL_EQUAL) check(cudaMemset(values.p, THE_BYTE, n));
  Buffer<u32> bins(256);
  double seconds = cub_seconds([&](void *scratch, size_t &bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, values.p, bins.p, 257, 0, 256, n);
  });
  std::vector<u32> want(256);
  for (int i = 0; i < n; i++) want[ALL_EQUAL ? THE_BYTE : input<u8>(1, i)]++;
  require(bins.host() == want, "wrong counts");
  return seconds;
}

// cuBLAS keeps columns together, so it sees each of our row-major matrices as its transpose.
static double transpose(Size size) {
  size_t width = size.x, height = size.y;
  RandomBuffer<float> in(width * height, 1);
  Buffer<float> out(in.n);
  const float one = 1, zero = 0;
  double seconds = median_seconds([&] {
    check(cublasSgeam(blas(), CUBLAS_OP_T, CUBLAS_OP_N, height, width, &one, in.p, width, &zero,
                      out.p, height, out.p, height));
  });
  auto got = out.host();
  for (size_t x = 0; x < width; x++)
    for (size_t y = 0; y < height; y++)
      require(got[x * height + y] == input<float>(1, y * width + x), "wrong transpose");
  return seconds;
}

// The default maths mode is f32 throughout: TF32 has to be asked for.
static double matmul(Size size) {
  size_t m = size.x, n = size.y, k = size.z;
  RandomBuffer<float> a(m * k, 1), b(k * n, 2);
  Buffer<float> c(m * n);
  const float one = 1, zero = 0;
  double seconds = median_seconds([&] {
    check(cublasSgemm(blas(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b.p, n, a.p, k, &zero, c.p, n));
  });
  // One random element of each row, against f64.
  auto got = c.host();
  double error2 = 0, norm2 = 0;
  for (size_t y = 0; y < m; y++) {
    size_t x = splitmix(y) % n;
    double want = 0;
    for (size_t i = 0; i < k; i++)
      want += double(input<float>(1, y * k + i)) * input<float>(2, i * n + x);
    error2 += std::pow(got[y * n + x] - want, 2);
    norm2 += want * want;
  }
  require(std::sqrt(error2 / norm2) < 3e-6, "wrong product");
  return seconds;
}

static double upload(Size size) {
  size_t row = size.x * sizeof(float), height = size.y, n = size.x * height, pitch;
  float *pinned, *pitched;
  check(cudaMallocHost(&pinned, row * height));
  check(cudaMallocPitch(&pitched, &pitch, row, height));
  check(cudaMemset2D(pitched, pitch, 0xFF, row, height));
  for (size_t i = 0; i < n; i++) pinned[i] = input<float>(1, i);
  double seconds = median_seconds([&] {
    check(cudaMemcpy2DAsync(pitched, pitch, pinned, row, row, height, cudaMemcpyHostToDevice));
  });
  std::vector<float> got(n);
  check(cudaMemcpy2D(got.data(), row, pitched, pitch, row, height, cudaMemcpyDeviceToHost));
  require(std::equal(got.begin(), got.end(), pinned), "wrong copy");
  check(cudaFree(pitched));
  check(cudaFreeHost(pinned));
  return seconds;
}

constexpr int PI_BLOCK = 256;

__global__ void seed_states(curandStateXORWOW *states, int n) {
  if (size_t t = thread_index(); t < n) curand_init(1, t, 0, &states[t]);
}

// 1 for a point inside the circle, and otherwise 0. The generator keeps the integer units busy, so
// hits are tested and counted in f32, which is exact up to 2^24.
__device__ inline float sample(curandStateXORWOW &state) {
  float x = curand_uniform(&state), y = curand_uniform(&state);
  return __saturatef(fmaf(-y, y, fmaf(-x, x, 1)) * 0x1p100f);
}

__global__ void __launch_bounds__(PI_BLOCK) count_hits(curandStateXORWOW *states, u32 *hits, int n) {
  size_t t = thread_index();
  if (t >= n) return;
  curandStateXORWOW state = states[t];
  float count = n % 2 ? sample(state) : 0;
#pragma unroll 20  // A multiple of XORWOW's five words, so that their rotation costs no moves.
  for (int i = 0; i < n / 2; i++) count += sample(state) + sample(state);
  states[t] = state;  // Without this store, nvcc 13.0 makes a loop that is 5% slower on an H100.
  hits[t] = count;
}

// n threads of n samples, as in lesson 5. Seeding is outside the timing, as it is there.
static double pi(Size size) {
  int n = size.x, blocks = (n + PI_BLOCK - 1) / PI_BLOCK;
  Buffer<curandStateXORWOW> states(n);
  Buffer<u32> hits(n);
  seed_states<<<blocks, PI_BLOCK>>>(states.p, n);
  double seconds = median_seconds([&] { count_hits<<<blocks, PI_BLOCK>>>(states.p, hits.p, n); });
  // The counts must have the binomial's mean and variance, within five standard errors.
  double mean = n * M_PI / 4, deviation = std::sqrt(mean * (1 - M_PI / 4)), z = 0, z2 = 0;
  for (u32 count : hits.host()) {
    z += (count - mean) / deviation;
    z2 += std::pow((count - mean) / deviation, 2);
  }
  require(std::abs(z) < 5 * std::sqrt(n) && std::abs(z2 - n) < 5 * std::sqrt(2.0 * n), "wrong hits");
  return seconds;
}

static void describe() {
  cudaDeviceProp card;
  check(cudaGetDeviceProperties(&card, 0));
  int major, minor;
  check(cublasGetProperty(MAJOR_VERSION, &major));
  check(cublasGetProperty(MINOR_VERSION, &minor));
  printf("%s\nCUDA %d.%d, CUB %d.%d, cuBLAS %d.%d\n", card.name, CUDART_VERSION / 1000,
         CUDART_VERSION % 1000 / 10, CUB_MAJOR_VERSION, CUB_MINOR_VERSION, major, minor);
}

int main(int argc, char **argv) {
  const std::map<std::string, double (*)(Size)> works = {
      {"add", add},   {"upload", upload}, {"pi", pi},         {"transpose", transpose},
      {"sum", sum},   {"scan", scan},     {"matmul", matmul}, {"histogram-uniform", histogram<false>},
      {"histogram-equal", histogram<true>},
  };
  if (argc == 1) describe();
  else require(works.count(argv[1]) && argc > 2, "usage: peers [WORK SIZE...]");
  for (int i = 2; i < argc; i++) {
    Size size;
    int read = 0;
    sscanf(argv[i], "%9d%nx%9d%nx%9d%n", &size.x, &read, &size.y, &read, &size.z, &read);
    require(read > 0 && !argv[i][read] && std::min({size.x, size.y, size.z}) > 0,
            "a size is written as 8, 8x4 or 8x4x2, with each extent from 1 to 999999999");
    printf("%.6g\n", works.at(argv[1])(size));
  }
}
