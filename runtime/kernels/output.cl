// What the items print, as records for the host to act on (runtime/output/output_log.h). The log's first word has
// two halves: the words that records have asked for, and those for which there is room. A record is a word with the
// item and the site, and then the site's values. Those of one item lie in the order in which it wrote them.

// Gives the place for a record's values. Without room, that is among the spare words after the first.
static inline __global ulong* gpupp_new_record(gpupp_context* context, uint site, uint values) {
  __global ulong* const log = context->gpupp_output;
  volatile __global uint* const counts = (__global uint*)log;
  // The count stops before it could wrap.
  const uint at = counts[0] < 0x80000000u ? atomic_add(counts, 1 + values) : 0x80000000u;
  if (at + 1 + values > counts[1]) return log + 1;
  __global ulong* const record = log + GPUPP_FIRST_RECORD + at;
  *record = (ulong)context->gpupp_item << GPUPP_SITE_BITS | site;
  return record + 1;
}
#define gpupp_record(site, values) gpupp_new_record(gpupp_, site, values)
