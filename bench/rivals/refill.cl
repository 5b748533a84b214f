// Refill by hand; comes after bodies.cl. Each workload is written again as start, more, advance and result, so
// that a lane that finishes can take the next iteration while its neighbours keep stepping.
#if defined STIFFNESS
typedef struct { float k, a, b, t; } State;
State start(int i, float x, int step) { return (State){1 + STIFFNESS, 1, 0, 0}; }
bool more(const State* s) { return s->t < 1; }
void advance(State* s) {
  float h = 0.5f / s->k, r = s->k * s->a * exp(-s->b);
  s->a += h * (0.3f * s->b - r);
  s->b += h * (r - 0.3f * s->b);
  s->t += h;
}
float result(const State* s) { return s->a; }

#elif defined PHOTON
typedef Photon State;
State start(int i, float x, int step) { return new_photon(x, step); }
bool more(const State* s) { return s->weight > 0; }
void advance(State* s) { hop(s, 0.998f); }
float result(const State* s) { return s->dose; }

#elif defined OSCILLATOR
typedef Oscillator State;
State start(int i, float x, int step) { return new_oscillator(x, step); }
bool more(const State* s) { return s->t < 2; }
void advance(State* s) { try_step(s); }
float result(const State* s) { return s->u; }

#elif defined TRACER
typedef struct { Path path; unsigned seed; int pixel, sample; float light; } State;
State start(int i, float x, int step) {
  unsigned seed = seed_of(x, step);
  Path path = new_path(i, &seed);
  return (State){path, seed, i, 0, 0};
}
bool more(const State* s) { return s->sample < 16; }
void advance(State* s) {
  s->light += bounce(&s->path, &s->seed);
  if (!s->path.is_alive && ++s->sample < 16) s->path = new_path(s->pixel, &s->seed);
}
float result(const State* s) { return s->light; }
#endif

kernel void refill(global const float* restrict x, global float* restrict y, int n, int step, global int* next,
                   int burst) {
  State s;
  int i = atomic_inc(next);
  if (i < n) s = start(i, x[i], step);
  while (i < n) {
    for (int k = 0; k < burst && more(&s); k++) advance(&s);
    if (more(&s)) continue;
    y[i] = result(&s);
    i = atomic_inc(next);
    if (i < n) s = start(i, x[i], step);
  }
}
