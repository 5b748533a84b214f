// What the plan language grants a file with procedures. Lowering includes it; users do not.
#ifndef GPUPP_PLAN_H
#define GPUPP_PLAN_H

#include "plan_call.h"
#include "plan_group.h"
#include "planning_c.h"

#define __global
#define __local
#define __constant
#define __private
#define barrier(flags) static_cast<void>(0)
#define mem_fence(flags) static_cast<void>(0)
#define read_mem_fence(flags) static_cast<void>(0)
#define write_mem_fence(flags) static_cast<void>(0)
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2

// A body has gpupp_stage, and gpupp_launch if it needs it. The user's macros apply to these
// expansions, so they hold no everyday word.
#define plan_first(...) gpupp_stage.add_first(__VA_ARGS__)
#define plan_last(...) gpupp_stage.add_last(__VA_ARGS__)
#define plan_get_first(...) gpupp_stage.get_first(__VA_ARGS__)
#define plan_get_last(...) gpupp_stage.get_last(__VA_ARGS__)
#define plan_empty gpupp_stage.untyped.is_plan_empty()
#define clear_plan gpupp_stage.untyped.empty_plan()
#define plan_stop gpupp_stage.untyped.stop_call()
#define plan_after_continue() gpupp_stage.untyped.is_first_resumed
#define plan_group_first gpupp_stage.untyped.add_first_marker()
#define plan_group_last gpupp_stage.untyped.add_last_marker()
#define plan_group_parallelize gpupp_stage.untyped.set_parallel(true)
#define plan_group_atomize gpupp_stage.untyped.set_parallel(false)
#define plan_group_vectorize(device) gpupp_launch(::gpupp::plan::vectorize_target(device))
#define plan_group_typize(...) gpupp_launch(::gpupp::plan::typize_target(__VA_ARGS__))
#define plan_undo_locals() static_cast<void>(0)

// These also work in a function that a body calls, where gpupp_stage is this object.
inline constexpr gpupp::plan::OutsideBody gpupp_stage;
#define plan_processor_id() ::gpupp::plan::thread_number()
#define plan_processors() ::gpupp::plan::thread_count(gpupp_stage.untyped_stage())
#define throw_stage() ::gpupp::plan::chain_position(gpupp_stage.untyped_stage())
#define throw_num_stages() ::gpupp::plan::chain_length(gpupp_stage.untyped_stage())

#ifdef __REENT_GPU__
#define plan_vector_id() 0
#define plan_vector_size() 1
#else
#define plan_vector_id() plan_processor_id()
#define plan_vector_size() plan_processors()
#endif

using gpupp::plan::get_device_id;
using gpupp::plan::get_max_group_threads;
using gpupp::plan::last_compile_time;
using gpupp::plan::last_execution_time;
using gpupp::plan::local_memory_size;
using gpupp::plan::set_max_group_threads;
using gpupp::plan::vector_max_size;
using gpupp::plan::vector_max_units;

#endif
