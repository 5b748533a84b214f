// What Planning C gives every file without being asked. gpupp gives it to a file with procedures; compile
// any other file that counts on it with `-include gpupp/planning_c.h`.
#ifndef GPUPP_PLANNING_C_H
#define GPUPP_PLANNING_C_H

// NOLINTBEGIN(modernize-deprecated-headers): the language promises these very headers.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
// NOLINTEND(modernize-deprecated-headers)

#include <algorithm>
#include <iostream>
#include <list>
#include <map>
#include <string>
#include <vector>

using namespace std;

#ifndef __REENT__
#define __REENT__ 1
#endif

#define __min(a, b) (((a) < (b)) ? (a) : (b))
#define __max(a, b) (((a) > (b)) ? (a) : (b))

#endif
