#include "runtime/output/replay.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <cstdarg>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <span>
#include <string>
#include <string_view>

#include "gpupp/loop_output.h"
#include "runtime/failure.h"

namespace gpupp::detail {
namespace {

/// What one call gets.
struct Given {
  void* stream;
  OutputValues values;
  std::string_view text;

  [[nodiscard]] std::ostream& out() const { return *static_cast<std::ostream*>(stream); }
  [[nodiscard]] std::FILE* file() const { return static_cast<std::FILE*>(stream); }
  template <class T>
  T next() {
    return next_value<T>(values);
  }
};

struct Action {
  std::string_view call;
  void (*run)(Given&);
};

template <class T>
void insert(Given& given) {
  given.out() << given.next<T>();
}

template <class T>
void insert_complex(Given& given) {
  given.out() << std::complex<T>{given.next<T>(), given.next<T>()};
}

template <std::ios_base& (*Manipulator)(std::ios_base&)>
void set_flags(Given& given) {
  given.out() << Manipulator;
}

constexpr Action writers[] = {
    {"bool", insert<bool>},
    {"char", insert<char>},
    {"short", insert<short>},
    {"unsigned short", insert<unsigned short>},
    {"int", insert<int>},
    {"unsigned", insert<unsigned>},
    {"long", insert<long>},
    {"unsigned long", insert<unsigned long>},
    {"float", insert<float>},
    {"double", insert<double>},
    {"complex float", insert_complex<float>},
    {"complex double", insert_complex<double>},
    {"text", [](Given& given) { given.out() << given.text; }},
    {"put", [](Given& given) { given.out().put(given.next<char>()); }},
    {"write", [](Given& given) { given.out().write(given.text.data(), std::ssize(given.text)); }},
    {"endl", [](Given& given) { given.out() << std::endl; }},
    {"ends", [](Given& given) { given.out() << std::ends; }},
    {"flush", [](Given& given) { given.out().flush(); }},
    {"fputc", [](Given& given) { std::fputc(given.next<int>(), given.file()); }},
    {"fwrite", [](Given& given) { std::fwrite(given.text.data(), 1, given.text.size(), given.file()); }},
    {"fflush", [](Given& given) { std::fflush(given.file()); }}};

using Flags = std::ios_base::fmtflags;

constexpr Action manipulators[] = {
    {"setw", [](Given& given) { given.out() << std::setw(given.next<int>()); }},
    {"setprecision", [](Given& given) { given.out() << std::setprecision(given.next<int>()); }},
    {"setbase", [](Given& given) { given.out() << std::setbase(given.next<int>()); }},
    {"setfill", [](Given& given) { given.out() << std::setfill(given.next<char>()); }},
    {"setiosflags", [](Given& given) { given.out() << std::setiosflags(given.next<Flags>()); }},
    {"resetiosflags", [](Given& given) { given.out() << std::resetiosflags(given.next<Flags>()); }},
    {"boolalpha", set_flags<std::boolalpha>},
    {"noboolalpha", set_flags<std::noboolalpha>},
    {"showbase", set_flags<std::showbase>},
    {"noshowbase", set_flags<std::noshowbase>},
    {"showpoint", set_flags<std::showpoint>},
    {"noshowpoint", set_flags<std::noshowpoint>},
    {"showpos", set_flags<std::showpos>},
    {"noshowpos", set_flags<std::noshowpos>},
    {"skipws", set_flags<std::skipws>},
    {"noskipws", set_flags<std::noskipws>},
    {"uppercase", set_flags<std::uppercase>},
    {"nouppercase", set_flags<std::nouppercase>},
    {"unitbuf", set_flags<std::unitbuf>},
    {"nounitbuf", set_flags<std::nounitbuf>},
    {"internal", set_flags<std::internal>},
    {"left", set_flags<std::left>},
    {"right", set_flags<std::right>},
    {"dec", set_flags<std::dec>},
    {"hex", set_flags<std::hex>},
    {"oct", set_flags<std::oct>},
    {"fixed", set_flags<std::fixed>},
    {"scientific", set_flags<std::scientific>},
    {"hexfloat", set_flags<std::hexfloat>},
    {"defaultfloat", set_flags<std::defaultfloat>}};

const Action* find(std::span<const Action> actions, const OutputSite& site) {
  const auto found = std::ranges::find(actions, site.call, &Action::call);
  return found != actions.end() ? &*found : nullptr;
}

/// Takes records in their final order.
class Player {
 public:
  explicit Player(List<OutputSite> sites) : sites_(sites) {
    for (const OutputSite& site : sites) {
      const Action* action = is_manipulator(site) ? find(manipulators, site) : find(writers, site);
      if (action == nullptr && site.formatter == nullptr && site.stream != Stream::none)
        throw Failure(std::string("the runtime cannot print by '") + site.call + '\'');
      actions_.push_back(action);
    }
  }

  void play(int number, const unsigned long* words) {
    const OutputSite& site = sites_[number];
    if (site.stream == Stream::none) return add_text(site, words);
    void* stream =
        site.stream == Stream::given ? std::bit_cast<void*>(*words++) : standard_stream(site.stream);
    std::vector<const char*> starts;
    for (const std::string& text : texts_) starts.push_back(text.c_str());
    Given given{stream, {words, starts.data()}, texts_.empty() ? std::string_view() : texts_.front()};
    site.formatter != nullptr ? site.formatter(stream, given.values) : actions_[number]->run(given);
    texts_.clear();
  }

 private:
  void add_text(const OutputSite& site, const unsigned long* words) {
    if (site.words > 0) return bytes_.push_back(static_cast<char>(*words));
    texts_.push_back(bytes_.append(site.literal, site.literal_bytes));
    bytes_.clear();
  }

  List<OutputSite> sites_;
  std::vector<const Action*> actions_;
  std::string bytes_;
  std::vector<std::string> texts_;
};

int site_in(unsigned long header) { return static_cast<int>(header % (1UL << output_site_bits)); }
Count item_in(unsigned long header) { return static_cast<Count>(header >> output_site_bits); }

/// Where each record of the items below `end` starts, in the order of the serial loop.
std::vector<unsigned> ordered_starts(List<OutputSite> sites, const OutputRecords& records, Count end) {
  std::vector<unsigned> starts;
  for (unsigned at = 0; at < records.size(); at += 1 + sites[site_in(records[at])].words)
    if (item_in(records[at]) < end) starts.push_back(at);
  const auto item_at = [&](unsigned at) { return item_in(records[at]); };
  if (end > 4 * std::ssize(starts)) {
    std::ranges::stable_sort(starts, {}, item_at);
    return starts;
  }
  // Where most items print, counting is several times faster.
  std::vector<unsigned> places(end + 1);
  for (const unsigned at : starts) ++places[item_at(at) + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<unsigned> ordered(starts.size());
  for (const unsigned at : starts) ordered[places[item_at(at)]++] = at;
  return ordered;
}

}  // namespace

void print_formatted(void* file, const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::vfprintf(static_cast<std::FILE*>(file), format, arguments);
  va_end(arguments);
}

std::FILE*& standard_file(Stream stream) { return stream == Stream::c_output ? stdout : stderr; }

void* standard_stream(Stream stream) {
  if (stream == Stream::c_output || stream == Stream::c_errors) return standard_file(stream);
  return stream == Stream::cpp_output ? &std::cout : stream == Stream::cpp_errors ? &std::cerr : &std::clog;
}

bool is_manipulator(const OutputSite& site) { return find(manipulators, site) != nullptr; }

void replay_output(const Procedure& procedure, const OutputRecords& records, Count end) {
  if (records.empty()) return;
  Player player(procedure.outputs);
  const std::vector<unsigned> starts = ordered_starts(procedure.outputs, records, end);
  try {
    for (const unsigned at : starts) player.play(site_in(records[at]), records.data() + at + 1);
  } catch (...) {
    throw BodyException(std::current_exception());
  }
}

}  // namespace gpupp::detail
