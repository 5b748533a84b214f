// The two ways to run a list of scanners. Both end: in scan mode a scanner's position grows with every match,
// and in parse mode the point moves on unless the target is empty, which a scanner may accept once at a
// point.
#include "preproc/engine/scanner/scanner.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "preproc/engine/scanner/analysis.h"
#include "preproc/engine/scanner/arguments.h"
#include "preproc/engine/scanner/encoding.h"
#include "preproc/engine/scanner/matcher.h"
#include "preproc/engine/scanner/start_finder.h"

namespace gpupp::scanner {
namespace {

constexpr std::size_t parse_look_back = 10;

// A line end or a tab stays in the text unless the target holds the whole of its code.
Extent whole_codes(std::string_view subject, Extent target) {
  if (splits_code(subject, target.begin)) target.begin = std::min(target.begin + 1, subject.size());
  if (splits_code(subject, target.end)) --target.end;
  return {target.begin, std::max(target.begin, target.end)};
}

std::size_t end_of_white_space(std::string_view subject, std::size_t position) {
  while (position < subject.size() && is_space(decode_at(subject, position).character))
    position += decode_at(subject, position).width;
  return position;
}

// The targets accepted so far. An empty one claims nothing.
class Claims {
 public:
  // The end of the first claim that overlaps `target`, or `none`.
  std::size_t overlap_end(Extent target) const {
    const auto claim = begin_by_end_.upper_bound(target.begin);
    return claim != begin_by_end_.end() && claim->second < target.end ? claim->first : none;
  }

  void add(Extent target) {
    if (target.size() > 0) begin_by_end_.emplace(target.end, target.begin);
  }

 private:
  std::map<std::size_t, std::size_t> begin_by_end_;
};

class Run {
 public:
  Run(const std::vector<Pattern>& scanners, std::string_view subject, std::uint64_t seed)
      : scanners_(scanners), subject_(subject), seed_(seed), code_(subject) {}

  std::vector<Match> scan() {
    Claims claims;
    for (std::size_t scanner = 0; scanner < scanners_.size(); ++scanner) scan_with(scanner, claims);
    std::ranges::stable_sort(
        matches_, {}, [](const Match& match) { return std::pair(match.target.begin, match.target.end); });
    return std::move(matches_);
  }

  std::vector<Match> parse() {
    std::deque<Parser> parsers;
    for (std::size_t scanner = 0; scanner < scanners_.size(); ++scanner) parsers.emplace_back(*this, scanner);
    std::size_t point = 0;
    while (std::ranges::any_of(parsers, [&](Parser& parser) { return parse_with(parser, point); }))
      point = matches_.back().target.end;
    const std::size_t rest = end_of_white_space(subject_, point);
    if (rest < subject_.size())
      throw ScanError(ScanError::no_scanner, rest, "no pattern of the #parse list matches this text");
    return std::move(matches_);
  }

 private:
  struct Parser {
    Parser(Run& run, std::size_t scanner)
        : scanner(scanner),
          look_back(std::min(parse_look_back, length_of(run.expression(scanner).left_context()).max)),
          starts(run.expression(scanner), run.subject_),
          matcher(run.scanners_[scanner], scanner, run.subject_, run.code_) {}

    std::size_t scanner;
    std::size_t look_back;
    StartFinder starts;
    Matcher matcher;
    std::size_t last_empty_target = none;
  };

  const Expression& expression(std::size_t scanner) const {
    return scanners_[scanner].compiled().definition.expression;
  }

  void accept(std::size_t scanner, Extent target, const Matcher& matcher) {
    Match match{scanner, matches_.size() + 1, target, matcher.capture_tree(), {}};
    match.arguments = evaluate_arguments(scanners_[scanner].compiled().definition.arguments, match, seed_);
    matches_.push_back(std::move(match));
  }

  void scan_with(std::size_t scanner, Claims& claims) {
    StartFinder starts(expression(scanner), subject_);
    Matcher matcher(scanners_[scanner], scanner, subject_, code_);
    const bool starts_with_target = length_of(expression(scanner).left_context()).max == 0;
    for (std::size_t start = starts.next(0); start != none; start = starts.next(start)) {
      // Whatever matched inside a claim would be dropped; not trying keeps a long target from costing its
      // square.
      const std::size_t claim_end = starts_with_target ? claims.overlap_end({start, start}) : none;
      if (claim_end != none) {
        start = claim_end;
        continue;
      }
      const std::optional<Extent> target = matcher.match_at(start);
      start = (target ? target->begin : start) + 1;
      if (!target || claims.overlap_end(*target) != none) continue;
      claims.add(*target);
      accept(scanner, whole_codes(subject_, *target), matcher);
    }
  }

  bool parse_with(Parser& parser, std::size_t point) {
    const std::size_t last_start = end_of_white_space(subject_, point);
    for (std::size_t start = point - std::min(point, parser.look_back); start <= last_start; ++start) {
      if (!parser.starts.may_start_at(start)) continue;
      const std::optional<Extent> found = parser.matcher.match_at(start);
      if (!found || found->begin < point || splits_code(subject_, found->begin)) continue;
      if (found->begin > last_start) return false;
      const Extent target = whole_codes(subject_, *found);
      if (target.size() == 0 && std::exchange(parser.last_empty_target, target.begin) == target.begin)
        continue;
      accept(parser.scanner, target, parser.matcher);
      return true;
    }
    return false;
  }

  const std::vector<Pattern>& scanners_;
  std::string_view subject_;
  std::uint64_t seed_;
  CodeMap code_;
  std::vector<Match> matches_;
};

}  // namespace

std::vector<Match> scan(const std::vector<Pattern>& scanners, std::string_view subject,
                        const ScanOptions& options) {
  Run run(scanners, subject, options.seed);
  return options.mode == Mode::scan ? run.scan() : run.parse();
}

}  // namespace gpupp::scanner
