// What libstdc++'s std::hash calls for strings and floating-point numbers: the 64-bit MurmurHash2.

static unsigned long little_endian(const unsigned char* bytes, unsigned long count) {
  unsigned long word = 0;
  while (count-- > 0) word = word << 8 | bytes[count];
  return word;
}

static unsigned long fold_down(unsigned long word) { return word ^ word >> 47; }

// std::_Hash_bytes
unsigned long _ZSt11_Hash_bytesPKvmm(const unsigned char* bytes, unsigned long size, unsigned long seed) {
  const unsigned long factor = 0xc6a4a7935bd1e995UL;
  unsigned long hash = seed ^ size * factor;
  unsigned long at = 0;
  for (; size - at >= 8; at += 8)
    hash = (hash ^ fold_down(little_endian(bytes + at, 8) * factor) * factor) * factor;
  if (at < size) hash = (hash ^ little_endian(bytes + at, size - at)) * factor;
  return fold_down(fold_down(hash) * factor);
}
