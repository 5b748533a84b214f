// Copies two stretches of words into host memory, and then says so (see opencl/courier.h). It runs as one group.
__kernel void gpupp_deliver(__global const uint* from, ulong2 firsts, uint4 order, __global uint* box) {
  const uint2 words = order.xy;
  const uint place = order.z, receipt = order.w;
  for (uint at = get_local_id(0); at < words.x + words.y; at += get_local_size(0))
    box[place + at] = from[at < words.x ? firsts.x + at : firsts.y + (at - words.x)];
#ifdef cl_nv_pragma_unroll
  __asm__ volatile("membar.sys;" : : : "memory");  // OpenCL C 1.2 has no fence that reaches the host.
#endif
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) box[0] = receipt;
}
