#include "preproc/engine/prolog/harmless_imports.h"

#include <algorithm>
#include <array>
#include <string>

namespace gpupp::prolog {
namespace {

// Each name stands between blanks.
constexpr std::string_view functions =
    " malloc calloc realloc reallocarray free aligned_alloc posix_memalign memalign malloc_trim"
    " malloc_usable_size mallinfo mallinfo2 mmap munmap mremap madvise"
    " memchr memrchr memcmp memcpy mempcpy memmove memset memmem bcmp bzero explicit_bzero stpcpy stpncpy"
    " qsort qsort_r bsearch atoi atol atoll atof abs labs llabs div ldiv lldiv tolower toupper"
    " sprintf snprintf vsprintf vsnprintf swprintf sscanf btowc wctob wcrtomb wctomb wcwidth"
    " setlocale localeconv nl_langinfo newlocale uselocale freelocale"
    " rand srand random srandom getrandom getentropy crc32 get_crc_table adler32 zlibVersion"
    " fegetround fesetround feclearexcept fetestexcept fegetenv fesetenv"
    " time clock clock_gettime clock_getres gettimeofday times mktime timegm tzset localtime localtime_r"
    " gmtime gmtime_r asctime_r ctime_r nanosleep clock_nanosleep usleep sleep sched_yield"
    " getpid gettid getuid geteuid getgid getegid getenv getcwd getrlimit getrusage getpagesize getauxval"
    " sysconf sched_getaffinity sched_cpucount backtrace dladdr dlclose"
    " read pread lseek fstat fxstat ftruncate fcntl close poll select fdelt isatty fileno readdir closedir"
    " fread fgetc fgets getc fseek fseeko ftell ftello feof ferror fflush fclose"
    " fprintf vfprintf fputc fputs fwrite perror"  // The only FILE that is open for writing is stderr.
    " sigemptyset sigfillset sigaddset sigdelset sigismember"
    " pthread_self pthread_equal pthread_once pthread_key_create pthread_key_delete pthread_getspecific"
    " pthread_setspecific pthread_getattr_np pthread_getcpuclockid pthread_getconcurrency"
    " pthread_register_cancel pthread_unregister_cancel pthread_unwind_next"
    " sem_init sem_destroy sem_post sem_wait sem_trywait sem_timedwait"
    " setjmp sigsetjmp longjmp siglongjmp errno_location tls_get_addr tls_get_addr_opt cxa_finalize"
    " exit abort assert_fail stack_chk_fail "  // The watchdog reports these.
    ;

// These also come for float and for long double.
constexpr std::string_view mathematics =
    " sin cos tan sincos asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10"
    " log1p logb ilogb pow sqrt cbrt hypot erf erfc lgamma tgamma ceil floor trunc round lround llround rint"
    " lrint llrint nearbyint fabs fmod remainder fmin fmax fma modf frexp ldexp scalbn copysign nextafter"
    " nexttoward nan isnan isinf finite fpclassify ";

constexpr std::array families = {
    "str",  "wcs",  "wmem",         "mbr",          "mbs",           "mbtowc",         "isw",
    "tow",  "gmp",  "inflate",      "deflate",      "ctype_",        "atomic_",        "MallocExtension_",
    "mtx_", "cnd_", "pthread_attr", "pthread_cond", "pthread_mutex", "pthread_rwlock", "pthread_spin"};

// Without the marks of a build for large files, with _FORTIFY_SOURCE, or for a later C.
std::string_view plain_name(std::string_view name) {
  for (const std::string_view prefix : {"_", "_", "isoc99_", "isoc23_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  for (const std::string_view suffix : {"_chk", "64"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return name;
}

bool is_listed(std::string_view name, std::string_view list) {
  return list.find(' ' + std::string(name) + ' ') != std::string_view::npos;
}

}  // namespace

bool is_harmless_import(std::string_view name) {
  name = plain_name(name);
  const bool has_precision = name.ends_with('f') || name.ends_with('l');
  return std::ranges::any_of(families, [&](const char* family) { return name.starts_with(family); }) ||
         is_listed(name, functions) || is_listed(name, mathematics) ||
         (has_precision && is_listed(name.substr(0, name.size() - 1), mathematics));
}

}  // namespace gpupp::prolog
