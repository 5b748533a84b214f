// Two translation units share this header, and so its plan.
#pragma once

inline int queue_total = 0;

reenterable static Queue(int n) { queue_total += n; }
reenterable int Declared(int);

void fill_from_other_unit();
