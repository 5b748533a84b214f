// frexpf, ilogbf, modff, remquof and sincosf.
#define SINGLE_PRECISION
#include "parts.inc"
