// nvcc -ptx -arch=sm_75 threads.cu -o threads.ptx
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>

#include "case.cuh"

namespace cg = cooperative_groups;

CASE(barriers_and_votes) {
    extern __shared__ u64 ring[];
    ring[t] = in[0];
    int count = __syncthreads_count(in[1] % 3 == 0);
    give(out, ring[(t + 9) % 64], count, __syncthreads_and(in[2] % 90), __syncthreads_or(in[3] % 90 == 0),
         __ballot_sync(~0u, in[4] & 1), __match_any_sync(~0u, in[5] % 5),
         bits(__shfl_down_sync(~0u, small(in[6]), 3, 8)));
}

CASE(tiles) {
    auto block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    auto alike = cg::binary_partition(warp, in[0] & 1);
    int x = in[1] % 1000;
    give(out, cg::reduce(warp, x, cg::plus<int>()), cg::reduce(eight, in[2], cg::greater<u64>()),
         cg::inclusive_scan(eight, x), eight.shfl(x, 3), eight.ballot(x & 1), eight.meta_group_rank(),
         alike.size(), alike.thread_rank(), cg::reduce(alike, x, cg::plus<int>()), alike.shfl(x, 0),
         cg::exclusive_scan(alike, x));
    block.sync();
}

CASE(cub_reduce_and_scan) {
    using Reduce = cub::BlockReduce<u64, 64>;
    using Raking = cub::BlockReduce<int, 64, cub::BLOCK_REDUCE_RAKING>;
    using Scan = cub::BlockScan<int, 64>;
    __shared__ union { Reduce::TempStorage reduce; Raking::TempStorage raking; Scan::TempStorage scan; } room;
    u64 sum = Reduce(room.reduce).Sum(in[0]);
    __syncthreads();
    int some = Raking(room.raking).Sum((int)(in[1] % 100), 50), before, total;
    __syncthreads();
    Scan(room.scan).ExclusiveSum(in[2] % 100, before, total);
    give(out, t == 0 ? sum : 0, t == 0 ? some : 0, before, total);
}

CASE(cub_sort) {
    using Load = cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Sort = cub::BlockRadixSort<int, 64, 4>;
    __shared__ union { Load::TempStorage load; Sort::TempStorage sort; } room;
    int keys[4];
    Load(room.load).Load((const int *)(in - 16 * t), keys);
    __syncthreads();
    Sort(room.sort).Sort(keys);
    give(out, keys[0], keys[1], keys[2], keys[3]);
}

// The last block to finish reads what all have added.
CASE(atomics) {
    __shared__ bool is_last;
    atomicAdd(&scratch[0], in[0]);
    atomicMax((long long *)&scratch[1], (long long)in[1]);
    atomicMin(&scratch[2], in[2]);
    atomicXor(&scratch[3], in[3]);
    atomicAdd((double *)&scratch[4], (double)(in[4] % 1000));
    atomicAdd((float *)&scratch[5], (float)(in[5] % 1000));
    atomicSub((int *)&scratch[6], (int)in[6]);
    atomicDec((u32 *)&scratch[7], 50);
    cuda::atomic_ref<u64, cuda::thread_scope_device>(scratch[8]).fetch_or(1ull << in[8] % 50);
    u64 seen = scratch[9], was;
    while ((was = atomicCAS(&scratch[9], seen, (seen | 1) * (in[9] | 1))) != seen) seen = was;
    __threadfence();
    __syncthreads();
    if (t == 0) is_last = atomicInc((u32 *)&scratch[10], 9) == gridDim.x - 1;
    __threadfence();
    __syncthreads();
    if (is_last && t < 10) (out - 16 * (64 * blockIdx.x + t))[t] = scratch[t];
}
