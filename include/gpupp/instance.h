// Finds which of the instances that the reader saw of a loop in a template is the one that is running.
#ifndef GPUPP_INSTANCE_H
#define GPUPP_INSTANCE_H

#include <typeinfo>

namespace gpupp::detail {

/// Lists what makes an instantiation differ from the others.
template <class...>
struct Key {};

template <auto>
struct Value {};

template <auto&>
struct Referred {};

template <template <class...> class>
struct Template {};

/// One instantiation that the compiler made of a loop.
struct Instantiation {
  const char* name;       ///< Of its key, as typeid gives it; null without RTTI.
  const char* signature;  ///< Names the key's lambdas by their places, where `name` does not order them.
  const Instantiation* next;
};

/// The index in `keys` of `wanted`, which is one of `all`, or -1.
int find_instance(const Instantiation& wanted, const Instantiation* all, const char* const* keys, int count);

// Each source file has its own instantiations, and its own keys for them.
namespace {

template <unsigned long long Loop>
const Instantiation* instantiations = nullptr;

template <unsigned long long Loop, class KeyType>
struct Registered {
  static inline Instantiation self = {nullptr, nullptr, nullptr};

  // Before the constructors of static objects, which may run the loop.
  __attribute__((constructor(101), used)) static void add() {
#ifdef __cpp_rtti
    self.name = typeid(KeyType).name();
#endif
#ifdef __clang__
    self.signature = __PRETTY_FUNCTION__;
#endif
    self.next = instantiations<Loop>;
    instantiations<Loop> = &self;
  }
};

/// `keys` are those that the reader gave for this source file. The answer is an index in them, or -1.
template <unsigned long long Loop, class KeyType>
int instance_number(const char* const* keys, int count) {
  static_cast<void>(&Registered<Loop, KeyType>::add);
  return find_instance(Registered<Loop, KeyType>::self, instantiations<Loop>, keys, count);
}

}  // namespace
}  // namespace gpupp::detail

#endif
