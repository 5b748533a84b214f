#pragma once

#include <filesystem>

#include "preproc/engine/preprocess/unit.h"
#include "preproc/engine/prolog/rule_engine.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/source_manager.h"

namespace gpupp {

Error to_error(const prolog::Message& message);

/// Answers library(gpupp) from the sources, and from the unit in hand if there is one.
class RuleHost : public prolog::Host {
 public:
  RuleHost(SourceManager& sources, Diagnostics& diagnostics) : sources_(sources), diagnostics_(diagnostics) {}

  void set_unit(const Unit* unit) {
    unit_ = unit;
    input_spans_.clear();
  }

  std::string_view text(prolog::Place begin, prolog::Place end) override;
  prolog::Place add_text(std::string name, std::string text) override;
  Position position(prolog::Place place) override;
  prolog::Place locate(const Position& position, bool may_read) override;
  std::string_view line_text(prolog::Place place) override;
  std::optional<Macro> macro_at(prolog::Place place, std::string_view name) override;
  std::vector<Block> plan_blocks() override;
  std::vector<std::pair<prolog::Place, prolog::Place>> input_spans() override;
  void warn(const prolog::Message& warning) override { diagnostics_.warning(to_error(warning)); }
  void inform(const prolog::Message& note) override { diagnostics_.note(to_error(note)); }
  void print_error(const prolog::Message& error) override { diagnostics_.error(to_error(error)); }

 private:
  SourceManager& sources_;
  Diagnostics& diagnostics_;
  std::error_code no_folder_;
  std::filesystem::path working_folder_ =
      std::filesystem::current_path(no_folder_);  ///< Rules run in another.
  const Unit* unit_ = nullptr;
  std::vector<std::pair<prolog::Place, prolog::Place>> input_spans_;  ///< Kept, since each loop asks.
};

}  // namespace gpupp
