:- module(gpupp_device_standard_source,
          [ standard_source/2           % ?Name, ?Text
          ]).

/** <module> Parts of the standard library, in the C++ that gpupp translates

Each is parsed when a loop first names it. Its results are those that the C++
standard prescribes, down to which of two equal arguments comes back.
*/

%!  standard_source(?Name:atom, ?Text:string) is nondet.
standard_source(min, "
    template <class T> T min(T a, T b) { return b < a ? b : a; }").
standard_source(max, "
    template <class T> T max(T a, T b) { return a < b ? b : a; }").
standard_source(clamp, "
    template <class T> T clamp(T value, T low, T high) { return value < low ? low : high < value ? high : value; }").
standard_source(swap, "
    template <class T> void swap(T& a, T& b) { T first = a; a = b; b = first; }
    template <class T, size_t N> void swap(T (&a)[N], T (&b)[N]) {
      for (size_t k = 0; k < N; ++k) std::swap(a[k], b[k]);
    }").
standard_source(exchange, "
    template <class T, class U> T exchange(T& object, U value) { T old = object; object = value; return old; }").
standard_source(gcd, "
    template <class A, class B> auto gcd(A first, B second) {
      auto a = true ? first : second;
      auto b = true ? second : first;
      if (a < 0) a = -a;
      if (b < 0) b = -b;
      while (b != 0) { auto rest = a % b; a = b; b = rest; }
      return a;
    }").
standard_source(size, "
    template <class T, size_t N> size_t size(T (&)[N]) { return N; }
    template <class T, size_t N> size_t size(std::array<T, N>&) { return N; }").
standard_source(begin, "
    template <class T, size_t N> T* begin(T (&items)[N]) { return items; }
    template <class T, size_t N> T* begin(std::array<T, N>& items) { return items.begin(); }").
standard_source(end, "
    template <class T, size_t N> T* end(T (&items)[N]) { return items + N; }
    template <class T, size_t N> T* end(std::array<T, N>& items) { return items.end(); }").
standard_source(fill, "
    template <class T, class U> void fill(T* at, T* end, U value) { for (; at != end; ++at) *at = value; }").
standard_source(copy, "
    template <class T, class U> U* copy(T* at, T* end, U* to) { while (at != end) *to++ = *at++; return to; }").
standard_source(reverse, "
    template <class T> void reverse(T* at, T* end) { while (at != end && at != --end) std::swap(*at++, *end); }").
standard_source(accumulate, "
    template <class T, class U> U accumulate(T* at, T* end, U sum) {
      for (; at != end; ++at) sum = sum + *at;
      return sum;
    }").
standard_source(min_element, "
    template <class T> T* min_element(T* at, T* end) {
      T* least = at;
      for (; at != end; ++at) if (*at < *least) least = at;
      return least;
    }").
standard_source(max_element, "
    template <class T> T* max_element(T* at, T* end) {
      T* greatest = at;
      for (; at != end; ++at) if (*greatest < *at) greatest = at;
      return greatest;
    }").
standard_source(memcpy, "
    void* memcpy(void* to, const void* from, size_t bytes) {
      for (size_t k = 0; k < bytes; ++k) ((unsigned char*)to)[k] = ((const unsigned char*)from)[k];
      return to;
    }").
standard_source(memset, "
    void* memset(void* to, int value, size_t bytes) {
      for (size_t k = 0; k < bytes; ++k) ((unsigned char*)to)[k] = value;
      return to;
    }").
standard_source(bit_cast, "
    template <class To, class From> To bit_cast(From from) {
      To to;
      std::memcpy(&to, &from, sizeof(To));
      return to;
    }").
standard_source(pair, "
    template <class A, class B> struct pair { A first; B second; };").
standard_source(make_pair, "
    template <class A, class B> std::pair<A, B> make_pair(A a, B b) { return {a, b}; }").
standard_source(array, "
    template <class T, size_t N> struct array {
      T elements[N];
      T& operator[](size_t k) { return elements[k]; }
      T& at(size_t k) { return elements[k]; }
      T& front() { return elements[0]; }
      T& back() { return elements[N - 1]; }
      T* data() { return elements; }
      T* begin() { return elements; }
      T* end() { return elements + N; }
      size_t size() { return N; }
      void fill(T value) { for (size_t k = 0; k < N; ++k) elements[k] = value; }
    };").
