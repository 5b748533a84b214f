#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/closure.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/iterator/counting_iterator.hpp>

#include "bench/rivals/hand_written.h"
#include "bench/rivals/kernels.h"

namespace bench {
namespace {

namespace compute = boost::compute;

class Transform {
 public:
  Transform(const opencl::Device& device, const Workload& workload, Arrays& arrays)
      : workload_(workload),
        arrays_(arrays),
        queue_(device.queue()),
        x_(arrays.x.begin(), arrays.x.end(), queue_),
        y_(arrays.size(), queue_.get_context()),
        cost_(arrays.size(), queue_.get_context()),
        step_(std::size_t{1}, 0, queue_),
        // What BOOST_COMPUTE_CLOSURE makes, from a body that is known only at run time.
        iteration_("iteration", boost::tie(x_, cost_, step_),
                   kernels::bodies +
                       ("float iteration(int i, global float* x, global int* cost, global int* steps_done) {"
                        "  int n = " +
                        std::to_string(arrays.size()) + ", step = *steps_done, steps; float y = ") +
                       workload.expression + (workload.stores_cost ? "; cost[i] = steps" : "") +
                       "; return y; }") {}

  void copy_in() { compute::copy(arrays_.x.begin(), arrays_.x.end(), x_.begin(), queue_); }

  void run(int step) {
    // A closure has its captured numbers compiled in, so the step travels in a vector.
    if (workload_.changes) compute::copy(&step, &step + 1, step_.begin(), queue_);
    compute::transform(compute::make_counting_iterator(0), compute::make_counting_iterator(arrays_.size()),
                       y_.begin(), iteration_, queue_);
    queue_.finish();
  }

  void copy_out() {
    compute::copy(y_.begin(), y_.end(), arrays_.y.begin(), queue_);
    if (workload_.stores_cost) compute::copy(cost_.begin(), cost_.end(), arrays_.cost.begin(), queue_);
  }

  void poison() {
    arrays_.poison();
    compute::copy(arrays_.y.begin(), arrays_.y.end(), y_.begin(), queue_);
    compute::copy(arrays_.cost.begin(), arrays_.cost.end(), cost_.begin(), queue_);
  }

 private:
  const Workload& workload_;
  Arrays& arrays_;
  compute::command_queue queue_;
  compute::vector<float> x_, y_;
  compute::vector<int> cost_, step_;
  compute::closure<float(int),
                   boost::tuple<compute::vector<float>&, compute::vector<int>&, compute::vector<int>&>>
      iteration_;
};

}  // namespace

Column boost_column(const opencl::Device& device, const Workload& workload, Arrays& arrays, bool resident,
                    const Verify& verify) {
  const auto transform = std::make_shared<Transform>(device, workload, arrays);
  Column column;
  column.name = column::boost;
  column.device = device.name();
  column.call = [=](int step) {
    if (!resident) transform->copy_in();
    transform->run(step);
    if (!resident) transform->copy_out();
  };
  column.poison = [=] { transform->poison(); };
  column.verify = [=](int step) {
    if (resident) transform->copy_out();
    verify(step);
  };
  return column;
}

}  // namespace bench
