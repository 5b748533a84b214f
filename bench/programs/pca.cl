#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Both kernels work on all features, or all pairs, in one launch: a work-group for each of them (axis 0) and
// each block of samples (axis 1). The host adds up the blocks.
void store_sum(double mine, local double* sums, global double* partial) {
  int lane = get_local_id(0);
  sums[lane] = mine;
  for (int apart = get_local_size(0) / 2; apart > 0; apart /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < apart) sums[lane] += sums[lane + apart];
  }
  if (lane == 0) partial[get_group_id(0) * get_num_groups(1) + get_group_id(1)] = sums[0];
}

kernel void sum_features(global const double* table, int n, int block, global double* partial) {
  local double sums[1024];
  global const double* x = table + get_group_id(0) * n;
  int first = get_group_id(1) * block, end = min(n, first + block);
  double sum = 0;
  for (int i = first + get_local_id(0); i < end; i += get_local_size(0)) sum += x[i];
  store_sum(sum, sums, partial);
}

kernel void sum_products(global const double* table, int n, int block, global double* partial,
                         global const double* mean) {
  local double sums[1024];
  int a = 0, b = get_group_id(0);
  while (b > a) b -= ++a;
  global const double *x = table + (size_t)a * n, *y = table + (size_t)b * n;
  double x_mean = mean[a], y_mean = mean[b], sum = 0;
  int first = get_group_id(1) * block, end = min(n, first + block);
  for (int i = first + get_local_id(0); i < end; i += get_local_size(0))
    sum += (x[i] - x_mean) * (y[i] - y_mean);
  store_sum(sum, sums, partial);
}
