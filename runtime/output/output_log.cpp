#include "runtime/output/output_log.h"

#include <algorithm>

#include "runtime/settings.h"

namespace gpupp::detail {
namespace {

/// The log's first word.
struct Counts {
  cl_uint wanted = 0;
  cl_uint room = 0;
};

constexpr std::size_t word = sizeof(cl_ulong);
constexpr std::size_t most_counted = (std::size_t{1} << 31) - 1;

/// It follows the counts, and the spare words for the values of a record that has no room.
std::size_t first_record(const Procedure& procedure) {
  int spare = 0;
  for (const OutputSite& site : procedure.outputs) spare = std::max(spare, site.words);
  return 1 + spare;
}

}  // namespace

std::string output_definitions(const Procedure& procedure) {
  return "#define GPUPP_FIRST_RECORD " + std::to_string(first_record(procedure)) +
         "\n#define GPUPP_SITE_BITS " + std::to_string(output_site_bits) + '\n';
}

OutputLog::OutputLog(Session& session, const Procedure& procedure, std::size_t& needed_words)
    : session_(session),
      needed_words_(needed_words),
      first_record_(first_record(procedure)),
      most_words_(std::min(session.device().max_buffer_bytes / word - first_record_, most_counted)) {
  const std::size_t usual = std::min<std::size_t>(256 << 20, session.device().global_bytes / 32);
  const std::size_t first_try = bytes_setting("GPUPP_OUTPUT_BYTES", usual) / word;
  const std::size_t room = std::min(std::max(first_try, needed_words + needed_words / 8), most_words_);
  buffer_ = session.borrow((first_record_ + room) * word);
  const Counts counts{0, static_cast<cl_uint>(room)};
  session.write_now(buffer_, &counts, sizeof counts);
}

std::optional<OutputRecords> OutputLog::read() {
  Counts counts;
  session_.read_now(buffer_, &counts, sizeof counts);
  if (counts.wanted > most_words_)
    throw Failure("what the loop prints takes more than the device's " + std::to_string(most_words_ * word) +
                  " bytes; run fewer iterations at a time, or use GPUPP_DEVICE=host");
  needed_words_ = std::max<std::size_t>(needed_words_, counts.wanted);
  if (counts.wanted > counts.room) return std::nullopt;
  OutputRecords records(counts.wanted);
  if (!records.empty())
    session_.commands().send("clEnqueueReadBuffer", clEnqueueReadBuffer, session_.queue(), buffer_, CL_TRUE,
                             first_record_ * word, records.size() * word, records.data());
  return records;
}

}  // namespace gpupp::detail
