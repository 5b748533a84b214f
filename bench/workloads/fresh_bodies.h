// Work whose costs are drawn afresh in every call, from a number x below 2^24 and the call's `step`. As with
// bodies.h, every column runs this text. Each loop's body is a function, which the refill by hand calls too.
#ifndef GPUPP_BENCH_FRESH_BODIES_H
#define GPUPP_BENCH_FRESH_BODIES_H

#include <cmath>

inline unsigned seed_of(float x, int step) {
  unsigned bits = (unsigned)x + 0x9e3779b9u * (unsigned)step;
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
  return bits ^ (bits >> 16);
}

// Above 0 and up to 1.
inline float draw(unsigned* seed) {
  *seed = *seed * 747796405u + 2891336453u;
  unsigned bits = ((*seed >> ((*seed >> 28) + 4)) ^ *seed) * 277803737u;
  return (float)((((bits >> 22) ^ bits) >> 8) + 1) * (1.0f / 16777216);
}

inline float within_one(float value) { return std::fmin(std::fmax(value, -1.0f), 1.0f); }

// A cell's traits are the bits of a random number below 2^24. These work in integers, so
// that every device makes the same cells stiff.
inline int calm_stiffness(int traits) { return 5 + traits % 41; }
inline int peak_stiffness(int traits) { return 2000 + (traits >> 12) * 6000 / 4096; }

// Another one cell in 25 is stiff in every call.
inline float redrawn(float x, int step) {
  int traits = (int)(seed_of(x, step) >> 8);
  return 0.25f + (traits % 25 == 0 ? peak_stiffness(traits) : calm_stiffness(traits));
}

// A stiffness for react(), with a median of 148.
inline float lognormal(float x, int step) {
  unsigned seed = seed_of(x, step);
  float radius = std::sqrt(-2 * std::log(draw(&seed)));
  float normal = radius * std::cos(6.2831853f * draw(&seed));
  return 0.25f + std::floor(std::fmin(8000.0f, std::exp(5 + normal)));
}

// Stiffnesses that differ, but all take the same number of steps.
inline float level(float x) { return 200.1f + x * (0.25f / 16777216); }

struct Photon {
  unsigned seed;
  float depth, cosine, weight, dose;
};

inline Photon new_photon(float x, int step) {
  Photon photon = {seed_of(x, step), 0, 1, 1, 0};
  return photon;
}

// One flight in a half-space, and a scattering that leaves the share `albedo` of the weight.
inline void hop(Photon* p, float albedo) {
  p->depth -= std::log(draw(&p->seed)) * p->cosine;
  if (p->depth < 0) {
    p->weight = 0;
    return;
  }
  p->dose += (1 - albedo) * p->weight * p->depth;
  p->weight *= albedo;
  float t = 0.19f / (0.1f + 1.8f * draw(&p->seed)), c = within_one((1.81f - t * t) / 1.8f);
  float sines = std::sqrt((1 - p->cosine * p->cosine) * (1 - c * c));
  p->cosine = within_one(p->cosine * c + sines * std::cos(6.2831853f * draw(&p->seed)));
  if (p->weight < 1e-3f) p->weight = draw(&p->seed) < 0.1f ? p->weight * 10 : 0;
}

inline int layer_of(float depth) { return depth < 0 ? 0 : depth < 99 ? (int)depth : 99; }

// Follows a photon until it escapes or loses at roulette.
inline float photon_dose(float x, int step, int* steps) {
  Photon photon = new_photon(x, step);
  for (*steps = 0; photon.weight > 0; ++*steps) hop(&photon, 0.998f);
  return photon.dose;
}

#if !defined __OPENCL_VERSION__ || defined cl_khr_fp64
struct Oscillator {
  double mu, t, h, u, v;
};

// A Van der Pol oscillator with a stiffness from 0.1 to 1000.
inline Oscillator new_oscillator(float x, int step) {
  Oscillator o = {std::pow(10.0, seed_of(x, step) / 1073741824.0 - 1), 0, 1e-3, 2, 0};
  return o;
}

inline double force(double mu, double u, double v) { return mu * (1 - u * u) * v - u; }

// One try of the adaptive Bogacki-Shampine method.
inline void try_step(Oscillator* o) {
  double h = std::fmin(o->h, 2.0000001 - o->t);
  double au = o->v, av = force(o->mu, o->u, o->v);
  double bu = o->v + h / 2 * av, bv = force(o->mu, o->u + h / 2 * au, bu);
  double cu = o->v + 0.75 * h * bv, cv = force(o->mu, o->u + 0.75 * h * bu, cu);
  double u = o->u + h * (2 * au + 3 * bu + 4 * cu) / 9, v = o->v + h * (2 * av + 3 * bv + 4 * cv) / 9;
  double eu = h * (-5 * au / 72 + bu / 12 + cu / 9 - v / 8);
  double ev = h * (-5 * av / 72 + bv / 12 + cv / 9 - force(o->mu, u, v) / 8);
  double error = std::fmax(std::fabs(eu), std::fabs(ev)) / 1e-6;
  if (error <= 1) {
    o->u = u;
    o->v = v;
    o->t += h;
  }
  o->h = h * std::fmin(std::fmax(0.9 / std::cbrt(error + 1e-30), 0.2), 5.0);
}

inline float oscillate(float x, int step, int* steps) {
  Oscillator o = new_oscillator(x, step);
  for (*steps = 0; o.t < 2; ++*steps) try_step(&o);
  return (float)o.u;
}
#endif

struct Vector {
  float x, y, z;
};

inline float inner(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

inline Vector moved(Vector a, float factor, Vector b) {
  Vector sum = {a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
  return sum;
}

inline Vector scaled(float factor, Vector a) {
  Vector product = {factor * a.x, factor * a.y, factor * a.z};
  return product;
}

inline Vector unit(Vector a) { return scaled(1 / std::sqrt(inner(a, a)), a); }

// A room, which is ball 0, holds 31 more.
inline Vector centre_of(int ball) {
  const int row = ball / 4 % 4, layer = ball / 16;
  Vector centre = {(float)(ball % 4 * 2 - 3), (float)(row * 2 - 3), (float)(layer * 3 + 4)};
  if (ball == 0) centre.x = centre.y = 0;
  return centre;
}

struct Path {
  Vector from, to;
  bool is_alive;
};

inline Path new_path(int pixel, unsigned* seed) {
  float across = ((float)(pixel % 1024) + draw(seed)) / 512 - 1;
  float up = ((float)(pixel / 1024 % 1024) + draw(seed)) / 512 - 1;
  Vector to = {across, up, 1};
  Path path = {{0, 0, 0}, unit(to), true};
  return path;
}

// Gives the light that the path picks up. Roulette ends it after about five bounces.
inline float bounce(Path* p, unsigned* seed) {
  float nearest = 1e9f;
  int hit = 0;
  for (int ball = 0; ball < 32; ball++) {
    Vector d = moved(centre_of(ball), -1, p->from);
    float m = inner(d, p->to), q = m * m - inner(d, d) + (ball == 0 ? 81 : 0.49f);
    if (q <= 0) continue;
    q = std::sqrt(q);
    float t = m - q > 1e-3f ? m - q : m + q;
    if (t > 1e-3f && t < nearest) {
      nearest = t;
      hit = ball;
    }
  }
  p->from = moved(p->from, nearest, p->to);
  Vector normal = unit(moved(p->from, -1, centre_of(hit)));
  if (inner(normal, p->to) > 0) normal = scaled(-1, normal);
  float z = 2 * draw(seed) - 1, angle = 6.2831853f * draw(seed), r = std::sqrt(1 - z * z);
  Vector any = {r * std::cos(angle), r * std::sin(angle), z};
  p->to = hit % 3 == 1 ? moved(p->to, -2 * inner(normal, p->to), normal) : unit(moved(normal, 0.999f, any));
  p->is_alive = draw(seed) < 0.8f;
  return hit == 0 ? std::fmax(0.0f, -normal.y) : 0;
}

inline float trace_pixel(int pixel, float x, int step, int* steps) {
  unsigned seed = seed_of(x, step);
  float light = 0;
  *steps = 0;
  for (int sample = 0; sample < 16; sample++)
    for (Path path = new_path(pixel, &seed); path.is_alive; ++*steps) light += bounce(&path, &seed);
  return light;
}

#endif  // GPUPP_BENCH_FRESH_BODIES_H
