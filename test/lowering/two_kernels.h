// An inline function whose kernel differs from one translation unit to the next.
#pragma once

#include <gpupp/procedure.h>

#pragma plan common begin
typedef int Answer[ANSWER];
#pragma plan common end

[[gnu::always_inline]] inline long answer_of_device() {
  long answer = 0;
  reenterable static Ask(_range int i, _fold(+) long& answer) {
#ifdef __GPU__
    answer += sizeof(Answer) / sizeof(int);
#else
    answer = -1;
#endif
  }
  Ask(gpupp::detail::Placement(), gpupp::detail::range(0, 1), answer);
  return answer;
}
