#define ANSWER 2
#include "two_kernels.h"

long other_answer() { return answer_of_device(); }
