// cabs, carg, cproj, cexp, clog, csqrt, cpow, csin, ccos, ctan, csinh, ccosh, ctanh, casin, cacos, catan,
// casinh, cacosh and catanh, and what a compiler calls for * and /.
#define MULTIPLY __muldc3
#define DIVIDE __divdc3
#include "complex.inc"
