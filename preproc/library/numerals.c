// Numbers from text. Nothing here sets errno.

typedef struct {
  unsigned long value;  // All ones if it does not fit.
  unsigned long end;    // 0 if there is no digit.
  int is_too_large;
  int is_negative;
} Digits;

static int digit_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  return (c | ' ') >= 'a' && (c | ' ') <= 'z' ? (c | ' ') - 'a' + 10 : 36;
}

static int has_prefix(const char* text, char letter, int base) {
  return text[0] == '0' && (text[1] | ' ') == letter && digit_value(text[2]) < base;
}

// A base of 0 is taken from the prefix. C23 has added `0b`.
static Digits read_digits(const char* text, unsigned long at, int base, int is_c23) {
  if ((base == 0 || base == 16) && has_prefix(text + at, 'x', 16)) {
    base = 16;
    at += 2;
  } else if (is_c23 && (base == 0 || base == 2) && has_prefix(text + at, 'b', 2)) {
    base = 2;
    at += 2;
  } else if (base == 0) {
    base = text[at] == '0' ? 8 : 10;
  }
  Digits digits = {0, 0, 0, 0};
  for (int digit = digit_value(text[at]); digit < base; digit = digit_value(text[at])) {
    const int is_too_large = digits.value > (~0UL - digit) / base;
    digits.value = is_too_large ? ~0UL : digits.value * base + digit;
    digits.is_too_large = is_too_large;
    digits.end = ++at;
  }
  return digits;
}

static Digits read_number(const char* text, char** end, int base, int is_c23) {
  if (base < 0 || base == 1 || base > 36) return (Digits){0, 0, 0, 0};
  unsigned long at = 0;
  while (text[at] == ' ' || (text[at] >= '\t' && text[at] <= '\r')) ++at;
  const int is_negative = text[at] == '-';
  if (is_negative || text[at] == '+') ++at;
  Digits digits = read_digits(text, at, base, is_c23);
  digits.is_negative = is_negative;
  if (end != 0) *end = (char*)text + digits.end;
  return digits;
}

static long read_long(const char* text, char** end, int base, int is_c23) {
  const Digits digits = read_number(text, end, base, is_c23);
  if (digits.value > __LONG_MAX__) return digits.is_negative ? -__LONG_MAX__ - 1 : __LONG_MAX__;
  return digits.is_negative ? -(long)digits.value : (long)digits.value;
}

static unsigned long read_unsigned(const char* text, char** end, int base, int is_c23) {
  const Digits digits = read_number(text, end, base, is_c23);
  return digits.is_negative && !digits.is_too_large ? -digits.value : digits.value;
}

int atoi(const char* text) { return (int)read_long(text, 0, 10, 0); }
long atol(const char* text) { return read_long(text, 0, 10, 0); }
long long atoll(const char* text) { return read_long(text, 0, 10, 0); }

// glibc's headers may turn those into these.
long strtol(const char* text, char** end, int base) { return read_long(text, end, base, 0); }
long long strtoll(const char* text, char** end, int base) { return read_long(text, end, base, 0); }
long __isoc23_strtol(const char* text, char** end, int base) { return read_long(text, end, base, 1); }
long long __isoc23_strtoll(const char* text, char** end, int base) { return read_long(text, end, base, 1); }

unsigned long strtoul(const char* text, char** end, int base) { return read_unsigned(text, end, base, 0); }
unsigned long long strtoull(const char* text, char** end, int base) {
  return read_unsigned(text, end, base, 0);
}
unsigned long __isoc23_strtoul(const char* text, char** end, int base) {
  return read_unsigned(text, end, base, 1);
}
unsigned long long __isoc23_strtoull(const char* text, char** end, int base) {
  return read_unsigned(text, end, base, 1);
}

// The reader calls the three below in place of __gnu_cxx::__stoa, which serves std::stoi and its like. A
// device only notes that they throw, and the host then makes the real exception.
_Noreturn void throw_invalid_argument(const char* name) __asm__("_ZSt24__throw_invalid_argumentPKc");
_Noreturn void throw_out_of_range(const char* name) __asm__("_ZSt20__throw_out_of_rangePKc");

static void finish(const char* name, const char* text, const char* end, int fits, unsigned long* length) {
  if (end == text) throw_invalid_argument(name);
  if (!fits) throw_out_of_range(name);
  if (length != 0) *length = end - text;
}

int gpupp_stoi(long (*convert)(const char*, char**, int), const char* name, const char* text,
               unsigned long* length, int base) {
  char* end = (char*)text;
  const long value = convert(text, &end, base);
  finish(name, text, end, value == (int)value, length);
  return (int)value;
}

long gpupp_stol(long (*convert)(const char*, char**, int), const char* name, const char* text,
                unsigned long* length, int base) {
  char* end = (char*)text;
  const long value = convert(text, &end, base);
  const int is_limit = value == __LONG_MAX__ || value == -__LONG_MAX__ - 1;
  finish(name, text, end, !is_limit || read_number(text, 0, base, 1).value == (unsigned long)value, length);
  return value;
}

unsigned long gpupp_stoul(unsigned long (*convert)(const char*, char**, int), const char* name,
                          const char* text, unsigned long* length, int base) {
  char* end = (char*)text;
  const unsigned long value = convert(text, &end, base);
  finish(name, text, end, value != ~0UL || !read_number(text, 0, base, 1).is_too_large, length);
  return value;
}

static unsigned long payload(const char* text) {
  const Digits digits = read_digits(text, 0, 0, 0);
  return text[digits.end] == 0 ? digits.value : 0;
}

double nan(const char* text) {
  const union {
    unsigned long bits;
    double value;
  } quiet = {0x7ff8000000000000UL | (payload(text) & 0x7ffffffffffffUL)};
  return quiet.value;
}

float nanf(const char* text) {
  const union {
    unsigned bits;
    float value;
  } quiet = {0x7fc00000U | (unsigned)(payload(text) & 0x3fffffU)};
  return quiet.value;
}
