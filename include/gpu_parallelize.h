// The gpu loop, for a file that goes through gpupp. docs/gpu-loop.md describes it.
#ifndef GPUPP_GPU_PARALLELIZE_H
#define GPUPP_GPU_PARALLELIZE_H

#include <gpupp/atomic.h>
#include <gpupp/devices.h>
#include <gpupp/error.h>
#include <gpupp/loop.h>
#include <gpupp/opencl_functions.h>
#include <gpupp/random.h>
#include <gpupp/resident.h>

#include "gpupp_loop_patterns.h"

#endif
