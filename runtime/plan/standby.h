// A parallel group normally starts when the stage that asked for it ends, which is cheap and repeatable. But
// that stage may go on for long, or wait for the group. One thread stands by, and starts such a call's
// helpers.
#pragma once

namespace gpupp::plan {

class Call;

/// Runs `call.start_helpers()` once after a moment, unless stand_down() comes first.
void stand_by(Call& call);
/// On return, start_helpers() has either run or never will.
void stand_down(Call& call);

}  // namespace gpupp::plan
