// frexp, ilogb, modf, remquo and sincos.
#include "parts.inc"
