#include "cli/commands/token/reports.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/access/grants.h"
#include "lib/text/moments.h"
#include "services/mcp/render/printable.h"

namespace codelore::cli {
namespace {

using Row = std::vector<std::string>;

// A cell stays on its line, so that no text of a caller's can pass for another row.
std::string Table(std::vector<Row> rows) {
  std::vector<size_t> widths(rows.front().size());
  for (Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      std::ranges::replace_if(row[i], absl::ascii_isspace, ' ');
      row[i] = row[i].empty() ? "-" : mcp::Printable(row[i]);
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  return absl::StrJoin(rows, "\n", [&](std::string* text, const Row& row) {
    for (size_t i = 0; i + 1 < row.size(); ++i) {
      absl::StrAppend(text, row[i], std::string(widths[i] + 2 - row[i].size(), ' '));
    }
    text->append(row.back());
  });
}

}  // namespace

std::string StateOf(const v1::Token& token, absl::Time now) {
  if (token.revoked_at() != 0) return "revoked " + FormatMoment(token.revoked_at());
  if (token.expires_at() == 0) return "never expires";
  return absl::StrCat(token.expires_at() <= absl::ToUnixMicros(now) ? "expired " : "expires ",
                      FormatMoment(token.expires_at()));
}

std::string Report(const v1::ListTokensResponse& tokens, absl::Time now) {
  if (tokens.tokens().empty()) return "no tokens";
  std::vector<Row> rows = {{"id", "principal", "state", "grants", "description"}};
  for (const v1::Token& token : tokens.tokens()) {
    std::string grants = absl::StrJoin(
        token.grants(), " ",
        [](std::string* text, const auto& grant) { text->append(access::FormatGrant(grant)); });
    rows.push_back({token.id(), token.principal(), StateOf(token, now), std::move(grants),
                    token.description()});
  }
  return Table(std::move(rows));
}

std::string Report(const v1::WhoAmIResponse& caller) {
  std::string text = mcp::Printable(caller.principal());
  if (caller.everywhere() != v1::ACCESS_UNSPECIFIED) {
    absl::StrAppend(&text, ", with ", access::LevelName(caller.everywhere()), " access everywhere");
  }
  if (caller.repositories().empty()) return text + "\nno repositories";
  std::vector<Row> rows = {{"repository", "access"}};
  for (const auto& repository : caller.repositories()) {
    rows.push_back({repository.name(), std::string(access::LevelName(repository.access()))});
  }
  return absl::StrCat(text, "\n", Table(std::move(rows)));
}

std::string Report(const v1::ListAuditEntriesResponse& log) {
  if (log.entries().empty()) return "no writes";
  std::vector<Row> rows = {
      {"time", "principal", "credential", "repository", "action", "outcome", "subject"}};
  for (const v1::AuditEntry& entry : log.entries()) {
    rows.push_back({FormatMoment(entry.time()), entry.principal(), entry.credential(),
                    entry.repository_name(), entry.action(),
                    entry.outcome().empty() ? "unknown" : entry.outcome(), entry.subject()});
  }
  return Table(std::move(rows));
}

}  // namespace codelore::cli
