// Where a recursion that outgrows its private frames keeps the older ones (rules/device/spills.pl). All items share
// one pool of blocks. A block has a link to the item's one before, and GPUPP_SPILL_WORDS words, at least 32. A link is
// 0, or 1 more than a block's number. Blocks pass between compute units, so no access to them may be cached.

// Two words. A bit for each block follows, which is set while it is taken, and then the blocks.
typedef struct {
  uint words;        // For all blocks.
  uint blocks_used;
  uint failed_item;  // The complement of the lowest item that has failed with frames here.
} gpupp_pool_head;

static inline volatile __global gpupp_pool_head* gpupp_pool_of(gpupp_context* context) {
  return (__global gpupp_pool_head*)context->gpupp_pool;
}

static inline __global uint* gpupp_bits_around(gpupp_context* context, uint block) {
  return (__global uint*)(context->gpupp_pool + 2) + block / 32;
}

static inline volatile __global long* gpupp_block_at(gpupp_context* context, uint link) {
  return (__global long*)context->gpupp_pool + gpupp_pool_of(context)->words / 2048 + 3 +
         (ulong)(link - 1) * (GPUPP_SPILL_WORDS + 1);
}

static inline uint gpupp_rank_of(gpupp_context* context) { return ~(uint)min((ulong)context->gpupp_item, 0xffffffffUL); }

// Gives the link to a new block after `link`, or 0 if there is no room. Only the lowest failure is reported, so a higher
// item gives up at once: a recursion without end would otherwise go all the way down in each.
static inline uint gpupp_take_block(gpupp_context* context, uint link) {
  volatile __global gpupp_pool_head* const pool = gpupp_pool_of(context);
  if (pool->failed_item > gpupp_rank_of(context)) return 0;
  const uint blocks = pool->words / (GPUPP_SPILL_WORDS + 1);
  uint block = atomic_inc(&pool->blocks_used);
  // With an eighth of the blocks free, a random search is short.
  if (block >= blocks - blocks / 8) {
    atomic_dec(&pool->blocks_used);
    return 0;
  }
  uint random = block + ~gpupp_rank_of(context);
  while ((atomic_or(gpupp_bits_around(context, block), 1u << block % 32) & 1u << block % 32) != 0) {
    random = random * 2654435761u + 1;
    block = mul_hi(random, blocks);
  }
  *gpupp_block_at(context, block + 1) = link;
  return block + 1;
}

// Gives the link to the block before.
static inline uint gpupp_release_block(gpupp_context* context, uint link) {
  volatile __global gpupp_pool_head* const pool = gpupp_pool_of(context);
  const uint before = *gpupp_block_at(context, link);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_and(gpupp_bits_around(context, link - 1), ~(1u << (link - 1) % 32));
  atomic_dec(&pool->blocks_used);
  return before;
}

static inline void gpupp_abandon_blocks(gpupp_context* context, uint link) {
  if (link != 0) atomic_max(&gpupp_pool_of(context)->failed_item, gpupp_rank_of(context));
  while (link != 0) link = gpupp_release_block(context, link);
}

// Each gives the place for the next rows.
static inline volatile __global long* gpupp_spill_rows(volatile __global long* block, void* rows, uint bytes) {
#pragma unroll 4
  for (uint word = 0; word < bytes / 8; ++word) block[word] = ((gpupp_i64*)rows)[word];
  return block + bytes / 8;
}

static inline volatile __global long* gpupp_reload_rows(volatile __global long* block, void* rows, uint bytes) {
#pragma unroll 4
  for (uint word = 0; word < bytes / 8; ++word) ((gpupp_i64*)rows)[word] = block[word];
  return block + bytes / 8;
}
