// The integer arithmetic of <stdlib.h>.

typedef struct {
  int quot, rem;
} div_t;
typedef struct {
  long quot, rem;
} ldiv_t;
typedef struct {
  long long quot, rem;
} lldiv_t;

div_t div(int top, int bottom) { return (div_t){top / bottom, top % bottom}; }
ldiv_t ldiv(long top, long bottom) { return (ldiv_t){top / bottom, top % bottom}; }
lldiv_t lldiv(long long top, long long bottom) { return (lldiv_t){top / bottom, top % bottom}; }

int abs(int value) { return value < 0 ? -value : value; }
long labs(long value) { return value < 0 ? -value : value; }
long long llabs(long long value) { return value < 0 ? -value : value; }
