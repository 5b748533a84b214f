#include "shared_procedures.h"

reenterable int Declared(signed value) { return 2 * value; }

// host_plans.cpp has a procedure of this name too, with other parameters.
reenterable static Pairs(char only) { *Queue << plan_item_type(Queue){only}; }

void fill_from_other_unit() {
  *Pairs << plan_item_type(Pairs){2};
  Pairs(1);
}
