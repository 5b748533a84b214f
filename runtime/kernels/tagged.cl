// A pointer as a number. One into private memory, or an offset in the loop's constants, has a tag in its top byte,
// where a global address has only zeros or only ones.
#ifndef GPUPP_PRIVATE_TAG

typedef char gpupp_tags_need_addresses_of_64_bits[sizeof(__global char*) == 8 ? 1 : -1];

#define GPUPP_PRIVATE_TAG 0x50UL
#define GPUPP_CONSTANT_TAG 0x60UL

#define gpupp_tag_private(...) ((ulong)(__VA_ARGS__) | GPUPP_PRIVATE_TAG << 56)
#define gpupp_tag_constant(...) ((ulong)(__VA_ARGS__) | GPUPP_CONSTANT_TAG << 56)
#define gpupp_is_private(pointer) ((ulong)(pointer) >> 56 == GPUPP_PRIVATE_TAG)
#define gpupp_is_constant(pointer) ((ulong)(pointer) >> 56 == GPUPP_CONSTANT_TAG)
#define gpupp_untag(pointer) ((ulong)(pointer) << 8 >> 8)

// Packed objects hold offsets, with one tag for those that are only read and one for the rest. Or see object_map.cl.
#ifndef GPUPP_MAPS
#define GPUPP_PACKED_TAG 0x70UL
#define GPUPP_WRITTEN_TAG 0x68UL
#define gpupp_is_packed(pointer) ((ulong)(pointer) >> 56 == GPUPP_PACKED_TAG)
#define gpupp_is_written(pointer) ((ulong)(pointer) >> 56 == GPUPP_WRITTEN_TAG)
#define gpupp_in_packed(...) (gpupp_packed + ((__VA_ARGS__) - (GPUPP_PACKED_TAG << 56)))
#define gpupp_in_written(...) (gpupp_written + ((__VA_ARGS__) - (GPUPP_WRITTEN_TAG << 56)))
#endif

// The words before the objects have the start of each of `count` entries, and then their ends.
#define gpupp_entry_holds(entry, count, pointer, bytes)   \
  ((pointer) >= ((__global ulong*)gpupp_packed)[entry] && \
   (pointer) + (bytes) <= ((__global ulong*)gpupp_packed)[(count) + (entry)])

#endif
