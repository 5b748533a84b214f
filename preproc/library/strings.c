// <string.h>, a byte at a time. Comparisons give the difference of the first unequal bytes, as glibc's do.
typedef __SIZE_TYPE__ size_t;

size_t strlen(const char* text) {
  size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}

size_t strnlen(const char* text, size_t most) {
  size_t length = 0;
  while (length < most && text[length] != 0) ++length;
  return length;
}

int strncmp(const char* left, const char* right, size_t most) {
  for (size_t at = 0; at < most; ++at) {
    if (left[at] != right[at] || left[at] == 0) return (unsigned char)left[at] - (unsigned char)right[at];
  }
  return 0;
}

int strcmp(const char* left, const char* right) {
  size_t at = 0;
  while (left[at] == right[at] && left[at] != 0) ++at;
  return (unsigned char)left[at] - (unsigned char)right[at];
}

static int compare_bytes(const unsigned char* left, const unsigned char* right, size_t size) {
  for (size_t at = 0; at < size; ++at) {
    if (left[at] != right[at]) return left[at] - right[at];
  }
  return 0;
}

int memcmp(const void* left, const void* right, size_t size) { return compare_bytes(left, right, size); }
int bcmp(const void* left, const void* right, size_t size) { return compare_bytes(left, right, size); }

// Gives the length.
static size_t copy_text(char* to, const char* from) {
  size_t at = 0;
  while ((to[at] = from[at]) != 0) ++at;
  return at;
}

char* stpcpy(char* to, const char* from) { return to + copy_text(to, from); }

char* strcpy(char* to, const char* from) {
  copy_text(to, from);
  return to;
}

char* strcat(char* to, const char* from) {
  copy_text(to + strlen(to), from);
  return to;
}

char* strncpy(char* to, const char* from, size_t size) {
  const size_t length = strnlen(from, size);
  for (size_t at = 0; at < size; ++at) to[at] = at < length ? from[at] : 0;
  return to;
}

char* strncat(char* to, const char* from, size_t most) {
  size_t end = strlen(to);
  for (size_t at = 0; at < most && from[at] != 0; ++at) to[end++] = from[at];
  to[end] = 0;
  return to;
}

void* memchr(const void* bytes, int wanted, size_t size) {
  for (size_t at = 0; at < size; ++at) {
    if (((const char*)bytes)[at] == (char)wanted) return (char*)bytes + at;
  }
  return 0;
}

void* memrchr(const void* bytes, int wanted, size_t size) {
  while (size-- > 0) {
    if (((const char*)bytes)[size] == (char)wanted) return (char*)bytes + size;
  }
  return 0;
}

char* strchr(const char* text, int wanted) {
  size_t at = 0;
  while (text[at] != (char)wanted && text[at] != 0) ++at;
  return text[at] == (char)wanted ? (char*)text + at : 0;
}

char* strrchr(const char* text, int wanted) { return memrchr(text, wanted, strlen(text) + 1); }

char* strstr(const char* text, const char* part) {
  for (size_t start = 0;; ++start) {
    size_t at = 0;
    while (part[at] != 0 && text[start + at] == part[at]) ++at;
    if (part[at] == 0) return (char*)text + start;
    if (text[start + at] == 0) return 0;
  }
}
