// What a gpu loop reaches through pointers in elements and linked structures, packed for a device
// (docs/objects.md). The rules describe the objects, and the runtime follows the pointers in each call.
#ifndef GPUPP_LOOP_OBJECTS_H
#define GPUPP_LOOP_OBJECTS_H

#include <initializer_list>
#include <typeinfo>

#include "loop_extent.h"

namespace gpupp::detail {

/// Objects of one type that the loop uses in one way. Others name a kind by its place in the list.
struct ObjectKind {
  Count size;
  bool is_written;  ///< It lies among the objects that come back.
  const char* name;
};

/// Bytes of each object of a kind that the loop may read, or write.
struct ObjectUse {
  int kind;
  Count begin;
  Count end;
  bool is_written;
};

/// A class that gpupp has seen, by its name in std::type_info.
struct ObjectClass {
  const char* name;
  int kind;
  bool is_own;                     ///< Other files may have namesakes, so `type_info` must match too.
  const volatile void* type_info;  ///< Null unless it is the file's own.
};

/// Whether an object with this table pointer, which may lead nowhere, has one of the classes.
bool is_seen_class(Address table, std::initializer_list<ObjectClass> classes);

#ifdef __GXX_RTTI
#define GPUPP_TYPE_INFO(...) &typeid(__VA_ARGS__)
#else
#define GPUPP_TYPE_INFO(...) nullptr
#endif

/// A pointer to a member function starts with the same address as a plain one.
template <class Function>
const void* code_of(Function function) {
  const void* address = nullptr;
  __builtin_memcpy(&address, &function, sizeof address);
  return address;
}

enum class Leads : unsigned char {
  nowhere,     ///< The word becomes `number`.
  beside,      ///< Into what the earlier link at the distance `at` leads to.
  fixed,       ///< To `number` objects.
  inside,      ///< To `number` bytes after the start of one object.
  counted,     ///< To `number` more objects than the word at the distance `at` says.
  up_to,       ///< To the objects before the pointer at the distance `at`.
  listed,      ///< Into an entry of the same kind, or to its end.
  stated,      ///< To as many objects as StatedSizes tell for `number`. Its holder lies at the distance `at`.
  ring_start,  ///< From a std::list to its first node, if it has one. The word stays as it is.
  ring,        ///< From such a node to the next, unless that is the list itself. The same.
  any_class,   ///< Into an object of one of the classes, or else to one of the link's kind.
  known_class,  ///< Into an object of one of the classes.
};

/// Words in each object of the kind `holder` that the device needs in another form.
struct ObjectLink {
  int holder;
  Count offset;
  Count repeats;
  Count stride;
  Leads leads;
  int kind;
  Count at;
  Count number;
  bool may_change;  ///< The loop may store another pointer of the same kind here.
};

/// Where the search starts. `leads` is fixed, one of the last two, or inside, with `bytes` for `number`.
struct ObjectEntry {
  Address first;
  Leads leads;
  int kind;
  Count bytes;
};

struct ObjectLayout {
  std::initializer_list<ObjectKind> kinds;
  std::initializer_list<ObjectUse> uses;
  std::initializer_list<ObjectClass> classes;
  std::initializer_list<ObjectLink> links;
  bool may_dangle;  ///< A pointer that the loop never follows may lead nowhere.
  bool is_mapped;   ///< Pointers keep their values, and a device looks each access up in a map.
};

/// The sizes that a loop's list gives to raw pointers in elements.
class StatedSizes {
 public:
  /// Takes the arrays that such pointers lead to.
  class Arrays {
   public:
    /// False if there is nothing to read: a pointer that the loop never follows may hold anything.
    virtual bool add_array(int kind, Address first, Count count) = 0;

   protected:
    ~Arrays() = default;
  };

  /// For the rows of listed arrays, which are told once in each call.
  static constexpr Count of_rows = -1;

  StatedSizes() = default;
  /// `tell(arrays, number, slot, holder)` adds what the link at `slot` leads to. It must outlive the search.
  template <class Tell>
  explicit StatedSizes(const Tell& tell)
      : context_(&tell),
        tell_([](const void* context, Arrays& arrays, Count number, Address slot, Address holder) {
          (*static_cast<const Tell*>(context))(arrays, number, slot, holder);
        }) {}

  explicit operator bool() const { return tell_ != nullptr; }
  void operator()(Arrays& arrays, Count number, Address slot, Address holder) const {
    tell_(context_, arrays, number, slot, holder);
  }

 private:
  const void* context_ = nullptr;
  void (*tell_)(const void*, Arrays&, Count, Address, Address) = nullptr;
};

/// Two arrays: the objects that are only read, after the entries' starts and ends, and the others.
class PackedObjects {
 public:
  /// Finds the objects, but copies none, if the call will not use a device.
  PackedObjects(Site site, const Placement& placement, const ObjectLayout& layout,
                std::initializer_list<ObjectEntry> entries, StatedSizes sizes = {});
  PackedObjects(const PackedObjects&) = delete;
  PackedObjects& operator=(const PackedObjects&) = delete;
  ~PackedObjects();

  /// Throws if the loop also gets at packed bytes by another way, and one of the two writes them.
  void check_apart_from(std::initializer_list<UsedBytes> others) const;

  template <class Unit>
  [[nodiscard]] Unit* packed_units(bool is_written) const {
    return static_cast<Unit*>(start(is_written));
  }
  [[nodiscard]] Count packed_bytes(bool is_written) const;

  /// Gives the host the bytes that a device has changed.
  void write_back() const;

 private:
  [[nodiscard]] void* start(bool is_written) const;

  struct Packing;
  Packing* packing_;
};

/// The elements of a std::vector<bool> as a byte each, so that iterations need not share words.
class UnpackedBits {
 public:
  UnpackedBits(const Placement& placement, const Extent& words);
  UnpackedBits(const UnpackedBits&) = delete;
  UnpackedBits& operator=(const UnpackedBits&) = delete;
  ~UnpackedBits();

  [[nodiscard]] unsigned char* first_bit() const { return bytes_; }
  [[nodiscard]] Count bit_count() const { return count_; }

  /// Gives the host the bits that a device has changed.
  void write_back() const;

 private:
  Address words_;
  Count count_;
  unsigned char* bytes_;  // `count_` bits, and as many that stay as they were.
};

}  // namespace gpupp::detail

#endif
