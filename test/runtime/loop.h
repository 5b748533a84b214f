// A procedure put together by hand, to test the runtime without the translator.
#ifndef GPUPP_TEST_RUNTIME_LOOP_H
#define GPUPP_TEST_RUNTIME_LOOP_H

#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "gpupp/launch.h"
#include "gpupp/types.h"

namespace gpupp::detail {

/// Sets a variable while it lives.
class Setting {
 public:
  Setting(const char* name, const std::string& value) : name_(name) {
    if (const char* earlier = std::getenv(name)) earlier_ = {earlier};
    setenv(name, value.c_str(), 1);
  }
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { earlier_.empty() ? unsetenv(name_) : setenv(name_, earlier_[0].c_str(), 1); }

 private:
  const char* name_;
  std::vector<std::string> earlier_;
};

inline std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const error& failure) {
    return failure.what();
  }
  return "no failure";
}

#define EXPECT_FAILURE(work, text)                               \
  {                                                              \
    const std::string message = failure_of([&] { work; });       \
    EXPECT_NE(message.find(text), std::string::npos) << message; \
  }

class Loop {
 public:
  using HostItem = std::function<void(Count item, void* const* folds)>;

  /// Never destroyed, as the runtime expects of a procedure. Its body starts at line 10 of loop.cpp.
  static Loop& make() {
    static auto& all = *new std::vector<Loop*>;
    return *all.emplace_back(new Loop);
  }

  template <class T = int>
  Loop& index(const char* name, Count count, Count start = 0, Count step = 1) {
    return add({name, Role::index, type_of<T>()}, {nullptr, count, 0, start, step});
  }
  template <class T>
  Loop& value(const char* name, T* value, Count stride = 0) {
    return add({name, Role::value, type_of<T>()}, {value, 0, stride});
  }
  template <class T>
  Loop& array(const char* name, T* data, Count count, unsigned access, int owner = -1) {
    return add({name, Role::global, type_of<T>(), access, owner}, {data, count, 1});
  }
  template <class T>
  Loop& local(const char* name, T* data, Count each, unsigned access) {
    return add({name, Role::local, type_of<T>(), access}, {data, 0, each});
  }
  template <class T>
  Loop& fold(const char* name, T* variable, Fold fold, int partner = -1) {
    return add({name, Role::fold, type_of<T>(), 0, partner, fold}, {variable});
  }

  /// The device's body may count marks 0 and 1.
  Loop& body(const std::string& device, HostItem host, const std::string& declarations = "") {
    source_ = declarations + "\nGPUPP_KERNEL_BEGIN\n" + prologue_ + "\n#line 10 \"loop.cpp\"\n" + device +
              '\n' + epilogue_ + "\nGPUPP_KERNEL_END\n";
    host_ = std::move(host);
    procedure_ = {"loop.cpp",  9, source_.c_str(), {parameters_.data(), static_cast<int>(parameters_.size())},
                  {marks_, 2}, {}};
    return *this;
  }

  /// After body().
  Procedure& procedure() { return procedure_; }
  Parameter& parameter(int number) { return parameters_[number]; }

  void run(Count items, Placement placement = {}) {
    const HostItems host = [](void* closure, Count& item, Count end, void* const* folds) {
      for (; item < end; ++item) static_cast<Loop*>(closure)->host_(item, folds);
    };
    launch(procedure_, {items, arguments.data(), placement, host, this});
  }

  std::vector<Argument> arguments;

 private:
  template <class T>
  static Type type_of() {
    return {scalar_of<T>(), sizeof(T), "Record"};
  }

  Loop& add(const Parameter& parameter, const Argument& argument) {
    const std::string number = std::to_string(parameters_.size());
    const bool is_array = parameter.role == Role::global || parameter.role == Role::local;
    prologue_ += (is_array ? "__global gpupp_type_" + number + "* " : "gpupp_type_" + number + ' ') +
                 parameter.name + " = gpupp_argument_" + number + "; ";
    if (parameter.role == Role::fold) epilogue_ += "gpupp_result_" + number + " = " + parameter.name + "; ";
    parameters_.push_back(parameter);
    arguments.push_back(argument);
    return *this;
  }

  std::vector<Parameter> parameters_;
  Mark marks_[2] = {{10, true, "loop.cpp", 10, "for"}, {10, true, "loop.cpp", 11, "while"}};
  std::string prologue_, epilogue_, source_;
  HostItem host_;
  Procedure procedure_;
};

}  // namespace gpupp::detail

#endif
