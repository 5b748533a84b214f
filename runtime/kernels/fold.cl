// Folds join in one tree of neighbouring pairs over source order, whatever the size of a work-group (a power
// of two) and whatever order the items ran in. gpupp_folds and GPUPP_JOIN are generated for each procedure.

#if GPUPP_LARGE_FOLDS
#define GPUPP_IDENTITY_PARAMETER __global const gpupp_folds* gpupp_given_identity
#define gpupp_identity (*gpupp_given_identity)
#else
#define GPUPP_IDENTITY_PARAMETER gpupp_folds gpupp_identity
#endif

gpupp_folds gpupp_join(gpupp_folds left, gpupp_folds right, gpupp_folds identity) {
  GPUPP_JOIN
  return left;
}

void gpupp_fold_group(gpupp_folds mine, gpupp_folds identity, __local gpupp_folds* tile,
                      __global gpupp_folds* results) {
  const uint lane = get_local_id(0), size = get_local_size(0);
  tile[lane] = mine;
  for (uint span = 1; span < size; span *= 4) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint at = lane * 4 * span;
    if (at < size) {
      gpupp_folds joined = gpupp_join(tile[at], tile[at + span], identity);
      if (at + 2 * span < size)
        joined = gpupp_join(joined, gpupp_join(tile[at + 2 * span], tile[at + 3 * span], identity), identity);
      tile[at] = joined;
    }
  }
  // Not the group's number, which starts anew in each slice of a launch.
  if (lane == 0) results[(uint)get_global_id(0) / size] = tile[0];
}

gpupp_folds gpupp_fold_pair(__global const gpupp_folds* records, uint at, uint count, gpupp_folds identity) {
  if (at >= count) return identity;
  if (at + 1 == count) return records[at];
  return gpupp_join(records[at], records[at + 1], identity);
}

// Each work-item takes four records.
__kernel void gpupp_fold(__global const gpupp_folds* records, uint count, GPUPP_IDENTITY_PARAMETER,
                         __local gpupp_folds* tile, __global gpupp_folds* results) {
  const gpupp_folds identity = gpupp_identity;
  const uint at = get_global_id(0) * 4;
  const gpupp_folds mine = gpupp_join(gpupp_fold_pair(records, at, count, identity),
                                      gpupp_fold_pair(records, at + 2, count, identity), identity);
  gpupp_fold_group(mine, identity, tile, results);
}

#define GPUPP_FOLD_PARAMETERS \
  , GPUPP_IDENTITY_PARAMETER, __local gpupp_folds *gpupp_tile, __global gpupp_folds *gpupp_results
#define GPUPP_START_FOLDS gpupp_folds gpupp_mine = gpupp_identity;
#if GPUPP_TRACED || GPUPP_REFILLED
#define GPUPP_STORE_ITEM_FOLDS gpupp_results[gpupp_item] = gpupp_mine;
#define GPUPP_STORE_GROUP_FOLDS
#else
#define GPUPP_STORE_ITEM_FOLDS
#define GPUPP_STORE_GROUP_FOLDS gpupp_fold_group(gpupp_mine, gpupp_identity, gpupp_tile, gpupp_results);
#endif
