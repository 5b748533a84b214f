// The predicates of the module gpupp_host: the part of library(gpupp) and of the dialect that is C++.
#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "preproc/engine/prolog/expansion.h"
#include "preproc/engine/prolog/module_body.h"
#include "preproc/engine/prolog/rule_engine.h"

namespace gpupp::prolog {

// What those predicates read and change.
struct Context {
  struct Call {
    const Module& module;
    const Body& body;
    Place place;
    Expansion expansion;
  };

  explicit Context(Host& host) : host(host) {}

  Host& host;
  std::mutex host_mutex;  // The watchdog prints through the host while a rule may be using it.
  int pass = 1;
  int passes = 1;
  bool pruned = false;
  bool wants_reading = false;
  bool has_reported_errors = false;
  bool is_testing = false;  // Under --test-rules, where there is no call and no guard.
  OutsideLines outside;
  std::set<std::pair<bool, std::string>> outside_texts;  // Each with whether it is for the start.
  Call* call = nullptr;
  std::atomic<Place> site = 0;  // Of the latest call in a module's body that left the dialect.
};

// Prolog must be running.
void define_host_predicates(Context& context);

}  // namespace gpupp::prolog
