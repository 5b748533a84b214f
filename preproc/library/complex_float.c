// cabsf, cargf, cprojf, cexpf, clogf, csqrtf, cpowf, csinf, ccosf, ctanf, csinhf, ccoshf, ctanhf, casinf,
// cacosf, catanf, casinhf, cacoshf and catanhf, and what a compiler calls for * and /.
#define SINGLE_PRECISION
#define MULTIPLY __mulsc3
#define DIVIDE __divsc3
#include "complex.inc"
