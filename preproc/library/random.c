// The C library's generators whose state is the caller's, with glibc's numbers.

// POSIX's congruence modulo 2^48. A multiplier that lcong48() has set on the host is not known here.
static unsigned long long advance_48(unsigned short state[3]) {
  const unsigned long long old =
      state[0] | (unsigned long long)state[1] << 16 | (unsigned long long)state[2] << 32;
  const unsigned long long next = (old * 0x5deece66dULL + 11) & 0xffffffffffffULL;
  state[0] = (unsigned short)next;
  state[1] = (unsigned short)(next >> 16);
  state[2] = (unsigned short)(next >> 32);
  return next;
}

double erand48(unsigned short state[3]) { return (double)advance_48(state) * 0x1p-48; }
long nrand48(unsigned short state[3]) { return (long)(advance_48(state) >> 17); }
long jrand48(unsigned short state[3]) { return (int)(advance_48(state) >> 16); }

static unsigned draw_bits(unsigned* state, int count) {
  *state = *state * 1103515245U + 12345U;
  return *state >> 16 & ((1U << count) - 1);
}

int rand_r(unsigned* state) {
  const unsigned high = draw_bits(state, 11);
  const unsigned middle = draw_bits(state, 10);
  return (int)(high << 20 | middle << 10 | draw_bits(state, 10));
}
