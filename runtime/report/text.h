// Text for reports. None of it depends on the program's locale.
#ifndef GPUPP_RUNTIME_REPORT_TEXT_H
#define GPUPP_RUNTIME_REPORT_TEXT_H

#include <string>
#include <string_view>

namespace gpupp::detail::report {

/// `bytes` with U+FFFD for each byte that is no part of a UTF-8 character.
std::string valid_utf8(std::string_view bytes);

std::string fixed(double value, int decimals);
std::string count_text(long long count);                           ///< "1,048,576"
std::string count_text(long long count, const std::string& noun);  ///< "1 call", "2 calls"
std::string seconds_text(double seconds);                          ///< "1.25 ms"
std::string bytes_text(double bytes);                              ///< "16.8 MB"
std::string percent_text(double share);                            ///< "42%"

/// `part / whole`, or 0 if there is no whole.
inline double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace gpupp::detail::report

#endif
