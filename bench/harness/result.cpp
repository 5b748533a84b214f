#include "bench/harness/result.h"

#include <algorithm>
#include <bit>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

constexpr auto header =
    "workload,mode,iterations,column,device,calls,mean_ms,median_ms,first_calls_ms,estimated,note,check";
constexpr std::size_t field_count = 12;

/// Free text as a field that needs no quoting.
std::string field(std::string text) {
  std::ranges::replace(text, ',', ';');
  std::ranges::replace(text, '"', '\'');
  std::ranges::replace(text, '\n', ' ');
  return text;
}

void finish_writing(std::ofstream& file, const std::string& path) {
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

Result parse(const std::string& line) {
  const std::vector<std::string> fields = split(line, ',');
  if (fields.size() != field_count) throw std::invalid_argument("wrong number of fields");
  Result result;
  result.row = {fields[0], fields[1], std::stoll(fields[2])};
  result.column = fields[3];
  result.device = fields[4];
  result.calls = std::stoi(fields[5]);
  result.mean = std::stod(fields[6]);
  result.median = std::stod(fields[7]);
  for (const std::string& time : split(fields[8], ' ')) result.first_calls.push_back(std::stod(time));
  result.estimated = fields[9] == "yes";
  result.note = fields[10];
  result.fault = fields[11] == "ok" ? "" : fields[11];
  return result;
}

}  // namespace

const Result* find(const Results& results, const Row& row, const std::string& column) {
  for (const Result& result : results)
    if (result.row == row && result.column == column && result.fault.empty()) return &result;
  return nullptr;
}

std::vector<Row> rows_of(const Results& results) {
  std::vector<Row> rows;
  for (const Result& result : results)
    if (std::ranges::find(rows, result.row) == rows.end()) rows.push_back(result.row);
  return rows;
}

void start_csv(const std::string& path) {
  std::ofstream file(path);
  file << header << '\n';
  finish_writing(file, path);
}

void append_csv(const std::string& path, const Results& results) {
  std::ofstream file(path, std::ios::app);
  for (const Result& result : results) {
    file << result.row.workload << ',' << result.row.mode << ',' << result.row.iterations << ','
         << result.column << ',' << field(result.device) << ',' << result.calls << ',' << result.mean << ','
         << result.median << ',';
    for (std::size_t call = 0; call < result.first_calls.size(); call++)
      file << (call ? " " : "") << result.first_calls[call];
    file << ',' << (result.estimated ? "yes" : "no") << ',' << field(result.note) << ','
         << (result.fault.empty() ? "ok" : field(result.fault)) << '\n';
  }
  finish_writing(file, path);
}

Results read_csv(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  Results results;
  std::string line;
  for (int number = 1; std::getline(file, line); number++) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.empty() || line.ends_with(header)) continue;
    try {
      results.push_back(parse(line));
    } catch (const std::logic_error&) {
      throw std::runtime_error(path + ":" + std::to_string(number) + ": expected the fields " + header);
    }
  }
  return results;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string count_text(long long count) {
  const auto bits = static_cast<unsigned long long>(count);
  return std::has_single_bit(bits) ? "2^" + std::to_string(std::countr_zero(bits)) : std::to_string(count);
}

}  // namespace bench
