#include "squid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <sstream>

#include "webkind/error.h"

namespace webkind::command {
namespace {

/// Above the limit of a URL, so that what is cut here is refused there.
constexpr std::size_t longest_line = 128UL * 1024;

/// Labels and file names are the user's, and must not end the line or start another value.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const unsigned char c : text) {
    const bool is_plain =
        c < 0x80 && (std::isalnum(c) != 0 || c == '-' || c == '.' || c == '_' || c == ':');
    safe += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return safe;
}

std::string reply_to(const Record& record) {
  if (!record.decision) return "ERR message=" + record.reason + " log=" + record.reason;
  const Decision& decision = *record.decision;
  std::string why = decision.label.empty() ? record.reason : decision.label;
  if (!decision.list.empty())
    why = fmt::format("{}:{}", std::filesystem::path(decision.list).filename().string(),
                      decision.line);
  return fmt::format("{0} message={1} log={1}", decision.matches ? "OK" : "ERR", escaped(why));
}

/// Under concurrency a line starts with its channel, which no URL or host with a port looks like.
std::string answer(const UrlClassifier& classifier, const std::string& line) {
  std::string first;
  std::string second;
  std::istringstream(line) >> first >> second;
  const bool is_number =
      !first.empty() && first.find_first_not_of("0123456789") == std::string::npos;
  const bool is_channel = is_number || (first.find_first_of(".:/") == std::string::npos &&
                                        !second.empty() && second != "-");
  const std::string reply = reply_to(classifier.classify({is_channel ? second : first}).front());
  return is_channel ? first + ' ' + reply : reply;
}

}  // namespace

void answer_squid(const UrlClassifier& classifier, std::istream& in, std::ostream& out) {
  std::string line(longest_line, '\0');
  while (in.getline(line.data(), std::ssize(line)).gcount() > 0) {
    if (in.fail()) {
      in.clear();
      in.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    if (!(out << answer(classifier, line.substr(0, line.find('\0'))) << '\n' << std::flush))
      throw Error("Squid has stopped reading");
  }
}

}  // namespace webkind::command
