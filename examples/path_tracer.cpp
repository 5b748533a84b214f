// A path tracer as one writes it for a CPU: virtual shapes and materials behind shared pointers, a tree of
// boxes, and recursion. One word runs it on a GPU.
// usage: path_tracer [WIDTH [SAMPLES [PICTURE.ppm]]]
#include <gpupp/devices.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <memory>
#include <vector>

#include "arguments.h"
#include "gpu_parallelize.h"

using Random = gpupp::random_engine;

struct Vec {
  double x = 0, y = 0, z = 0;

  Vec operator+(const Vec& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec operator-(const Vec& other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vec operator*(const Vec& other) const { return {x * other.x, y * other.y, z * other.z}; }
  Vec operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

double dot(const Vec& a, const Vec& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec cross(const Vec& a, const Vec& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
Vec unit(const Vec& a) { return a * (1 / std::sqrt(dot(a, a))); }
Vec mirrored(const Vec& way, const Vec& normal) { return way - normal * (2 * dot(way, normal)); }

Vec any_direction(Random& random) {
  const double height = 2 * random.uniform() - 1;
  const double angle = 2 * M_PI * random.uniform();
  const double radius = std::sqrt(1 - height * height);
  return {radius * std::cos(angle), height, radius * std::sin(angle)};
}

struct Ray {
  Vec from, way;  // `way` has the length 1
};

class Material;

struct Hit {
  double distance = HUGE_VAL;
  Vec place, outwards;
  const Material* material = nullptr;
};

class Material {
 public:
  virtual ~Material() = default;
  virtual Vec colour(const Vec& place) const = 0;
  virtual Vec bounce(const Vec& way, const Vec& outwards, Random& random) const = 0;
};

class Paint : public Material {
 public:
  explicit Paint(const Vec& colour) : colour_(colour) {}
  Vec colour(const Vec&) const override { return colour_; }
  Vec bounce(const Vec&, const Vec& outwards, Random& random) const override {
    return unit(outwards * 1.0001 + any_direction(random));
  }

 private:
  Vec colour_;
};

class Tiles : public Paint {
 public:
  using Paint::Paint;
  Vec colour(const Vec& place) const override {
    const bool is_dark = static_cast<long>(std::floor(place.x) + std::floor(place.z)) % 2 != 0;
    return Paint::colour(place) * (is_dark ? 0.4 : 1);
  }
};

class Metal : public Paint {
 public:
  Metal(const Vec& colour, double roughness) : Paint(colour), roughness_(roughness) {}
  Vec bounce(const Vec& way, const Vec& outwards, Random& random) const override {
    return unit(mirrored(way, outwards) + any_direction(random) * roughness_);
  }

 private:
  double roughness_;
};

class Glass : public Material {
 public:
  Vec colour(const Vec&) const override { return {0.97, 0.99, 0.98}; }
  Vec bounce(const Vec& way, const Vec& outwards, Random& random) const override {
    const bool enters = dot(way, outwards) < 0;
    const Vec normal = outwards * (enters ? 1 : -1);
    const double ratio = enters ? 1 / index_ : index_;
    const double cosine = -dot(way, normal);
    const double squared = 1 - ratio * ratio * (1 - cosine * cosine);
    if (squared < 0 || random.uniform() < 0.04 + 0.96 * std::pow(1 - cosine, 5)) return mirrored(way, normal);
    return way * ratio + normal * (ratio * cosine - std::sqrt(squared));
  }

 private:
  double index_ = 1.5;
};

struct Box {
  Vec low, high;

  bool is_crossed(const Ray& ray, double farthest) const {
    double nearest = 0;
    for (int axis = 0; axis < 3; axis++) {
      const double first = (low[axis] - ray.from[axis]) / ray.way[axis];
      const double second = (high[axis] - ray.from[axis]) / ray.way[axis];
      nearest = std::max(nearest, std::min(first, second));
      farthest = std::min(farthest, std::max(first, second));
    }
    return nearest <= farthest;
  }
};

class Shape {
 public:
  virtual ~Shape() = default;
  virtual Box bounds() const = 0;
  // Replaces `hit` if the ray meets this shape sooner.
  virtual void meet(const Ray& ray, Hit& hit) const = 0;
};

using Shapes = std::vector<std::shared_ptr<Shape>>;

class Ball : public Shape {
 public:
  Ball(const Vec& centre, double radius, std::shared_ptr<Material> material)
      : centre_(centre), radius_(radius), material_(std::move(material)) {}

  Box bounds() const override { return {centre_ - Vec{1, 1, 1} * radius_, centre_ + Vec{1, 1, 1} * radius_}; }

  void meet(const Ray& ray, Hit& hit) const override {
    const Vec towards = centre_ - ray.from;
    const double middle = dot(towards, ray.way);
    const double squared = radius_ * radius_ - dot(towards, towards) + middle * middle;
    if (squared < 0) return;
    constexpr double skin = 1e-4;
    const double half = std::sqrt(squared);
    const double distance = middle - half > skin ? middle - half : middle + half;
    if (distance <= skin || distance >= hit.distance) return;
    const Vec place = ray.from + ray.way * distance;
    hit = {distance, place, unit(place - centre_), material_.get()};
  }

 private:
  Vec centre_;
  double radius_;
  std::shared_ptr<Material> material_;
};

class Tree : public Shape {
 public:
  static std::shared_ptr<Shape> of(Shapes shapes, int axis = 0) {
    if (shapes.size() == 1) return shapes[0];
    std::sort(shapes.begin(), shapes.end(),
              [&](const auto& a, const auto& b) { return a->bounds().low[axis] < b->bounds().low[axis]; });
    const auto middle = shapes.begin() + shapes.size() / 2;
    return std::make_shared<Tree>(of({shapes.begin(), middle}, 2 - axis),
                                  of({middle, shapes.end()}, 2 - axis));
  }

  Tree(std::shared_ptr<Shape> left, std::shared_ptr<Shape> right)
      : halves_{std::move(left), std::move(right)} {
    const Box a = halves_[0]->bounds(), b = halves_[1]->bounds();
    box_.low = {std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)};
    box_.high = {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)};
  }

  Box bounds() const override { return box_; }

  void meet(const Ray& ray, Hit& hit) const override {
    if (!box_.is_crossed(ray, hit.distance)) return;
    for (const auto& half : halves_) half->meet(ray, hit);
  }

 private:
  Box box_;
  std::shared_ptr<Shape> halves_[2];
};

// A spiral of small balls around three large ones, on a tiled floor.
std::shared_ptr<Shape> make_scene() {
  const auto glass = std::make_shared<Glass>();
  Shapes balls = {
      std::make_shared<Ball>(Vec{0, 1, 0.6}, 1, glass),
      std::make_shared<Ball>(Vec{-1.7, 1, -0.9}, 1, std::make_shared<Paint>(Vec{0.8, 0.2, 0.15})),
      std::make_shared<Ball>(Vec{1.7, 1, -0.9}, 1, std::make_shared<Metal>(Vec{0.9, 0.75, 0.4}, 0.03))};
  for (int k = 0; k < 200; k++) {
    const double angle = 2.39996 * k, reach = std::sqrt(10 + 0.3 * k);
    const Vec colour =
        Vec{0.5, 0.5, 0.5} + Vec{std::cos(angle), std::cos(angle + 2.1), std::cos(angle + 4.2)} * 0.4;
    std::shared_ptr<Material> material = glass;
    if (k % 7 > 0) material = std::make_shared<Paint>(colour);
    if (k % 7 > 4) material = std::make_shared<Metal>(colour, 0.2);
    balls.push_back(
        std::make_shared<Ball>(Vec{reach * std::cos(angle), 0.22, reach * std::sin(angle)}, 0.22, material));
  }
  const auto floor =
      std::make_shared<Ball>(Vec{0, -2000, 0}, 2000, std::make_shared<Tiles>(Vec{0.7, 0.7, 0.7}));
  return std::make_shared<Tree>(Tree::of(balls), floor);
}

Vec light_along(const Ray& ray, const Shape& scene, int bounces, Random& random) {
  Hit hit;
  scene.meet(ray, hit);
  if (hit.material == nullptr) return Vec{1, 0.97, 0.92} - Vec{0.6, 0.35, 0} * std::max(ray.way.y, 0.0);
  if (bounces == 0) return {};
  const Ray next{hit.place, hit.material->bounce(ray.way, hit.outwards, random)};
  return hit.material->colour(hit.place) * light_along(next, scene, bounces - 1, random);
}

class Camera {
 public:
  Camera(int width, int samples) : width_(width), height_(width * 9 / 16), samples_(samples) {}

  std::vector<Vec> picture_of(const Shape& scene) const {
    std::vector<Vec> picture(width_ * height_);
    gpu for (int pixel = 0; pixel < width_ * height_; pixel++) picture[pixel] = colour_of(pixel, scene);
    return picture;
  }

  Vec colour_of(int pixel, const Shape& scene) const {
    Random random(2024, pixel);
    const int row = pixel / width_, column = pixel % width_;
    Vec sum;
    for (int sample = 0; sample < samples_; sample++) {
      const double across = (column + random.uniform() - width_ / 2.0) / width_;
      const double down = (row + random.uniform() - height_ / 2.0) / width_;
      sum = sum + light_along({eye_, unit(ahead_ + right_ * across + below_ * down)}, scene, 12, random);
    }
    return sum * (1.0 / samples_);
  }

  bool save(const std::vector<Vec>& picture, const char* name) const {
    std::ofstream file(name, std::ios::binary);
    file << "P6\n" << width_ << ' ' << height_ << "\n255\n";
    for (const Vec& colour : picture)
      for (int part = 0; part < 3; part++)
        file.put(static_cast<char>(std::lround(255 * std::sqrt(colour[part]))));
    return file.flush().good();
  }

 private:
  int width_, height_, samples_;
  Vec eye_{2, 3.2, 9.5};
  Vec ahead_ = unit(Vec{0, 0.5, 0} - eye_) * 1.25;
  Vec right_ = unit(cross(ahead_, {0, 1, 0}));
  Vec below_ = unit(cross(ahead_, right_));
};

int main(int argc, char** argv) {
  const int width = size_argument(argc, argv, 1, "width", 1280, 16, 16384);
  const int samples = size_argument(argc, argv, 2, "samples", 64, 1, 1 << 20);
  const char* name = argc > 3 ? argv[3] : "path_tracer.ppm";
  std::printf("%d samples a pixel on %s\n", samples, gpupp::default_device_name());

  const std::shared_ptr<Shape> scene = make_scene();
  const Camera camera(width, samples);
  const std::vector<Vec> picture = camera.picture_of(*scene);
  if (!camera.save(picture, name)) {
    std::fprintf(stderr, "cannot write %s\n", name);
    return 2;
  }
  std::printf("saved %s\n", name);

  // A last bit that differs can send one path another way, so a few pixels may differ.
  const int count = static_cast<int>(picture.size());
  int checked = 0, different = 0;
  for (int pixel = 0; pixel < count; pixel += count / 1000 + 1, checked++) {
    const Vec error = picture[pixel] - camera.colour_of(pixel, *scene);
    different += dot(error, error) < 1e-10 ? 0 : 1;
  }
  const bool is_right = different <= checked / 100;
  std::puts(is_right ? "the picture is the serial loop's" : "the picture is NOT the serial loop's");
  return is_right ? 0 : 1;
}
