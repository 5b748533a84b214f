// The text of the .cl files, which the build embeds (see embed_kernels.cmake).
#ifndef GPUPP_BENCH_KERNELS_H
#define GPUPP_BENCH_KERNELS_H

namespace bench::kernels {

extern const char* const bodies;
extern const char* const hand_written;
extern const char* const refill;
extern const char* const tally;
extern const char* const chemistry;
extern const char* const salesman;
extern const char* const genetic;
extern const char* const wave;
extern const char* const pca;

}  // namespace bench::kernels

#endif
