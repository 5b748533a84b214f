// The plan language on the device. Lowering itself replaces the operations that take arguments.
#ifdef cl_khr_global_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#endif
#ifdef cl_khr_local_int32_base_atomics
#pragma OPENCL EXTENSION cl_khr_local_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_local_int32_extended_atomics : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#ifndef NULL
#define NULL 0
#endif

#define plan_vector_id() get_global_id(0)
#define plan_vector_size() get_global_size(0)

// A plain 1 would make the compiler warn of an unused value.
int gpupp_no_effect(void) { return 1; }

#define plan_stop gpupp_no_effect()
#define clear_plan gpupp_no_effect()
#define plan_empty gpupp_no_effect()
#define plan_group_first gpupp_no_effect()
#define plan_group_last gpupp_no_effect()
#define plan_group_parallelize gpupp_no_effect()
#define plan_group_atomize gpupp_no_effect()
#define plan_after_continue() 0

#define throw_stage() 0
#define throw_num_stages() 1

#define vector_max_size(device) get_global_size(0)
#define vector_max_units(device) 0
#define get_device_id(number) 0
#define last_execution_time(device) 0.0

// Stands for `return` before a value, which a kernel cannot return: evaluates it, then ends the stage.
#define GPUPP_RETURN_VALUE \
  for (int gpupp_returned = 0;; gpupp_returned = 1) if (gpupp_returned) goto gpupp_done; else (void)0,
