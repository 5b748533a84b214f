// A trace in one word: the logarithm of an item's cost (its level), and five bits for the path that it took.

#define GPUPP_PATH_BITS 5
#define GPUPP_LEVELS_AN_OCTAVE 1024.0f
#define GPUPP_LOWEST_OCTAVE -40.0f
#define GPUPP_TOP_LEVEL 131071.0f

uint gpupp_trace_at(float level, uint path) {
  return (uint)fmin(fmax(level, 0.0f), GPUPP_TOP_LEVEL) << GPUPP_PATH_BITS | path % (1 << GPUPP_PATH_BITS);
}

// A cost that is negative or no number counts as none.
uint gpupp_trace(float cost, uint path) {
  return gpupp_trace_at(cost > 0 ? (native_log2(cost) - GPUPP_LOWEST_OCTAVE) * GPUPP_LEVELS_AN_OCTAVE : 0, path);
}

uint gpupp_level(uint trace) { return trace >> GPUPP_PATH_BITS; }
uint gpupp_path(uint trace) { return trace % (1 << GPUPP_PATH_BITS); }
float gpupp_cost(uint trace) {
  return native_exp2(gpupp_level(trace) / GPUPP_LEVELS_AN_OCTAVE + GPUPP_LOWEST_OCTAVE);
}
