// What comes with a git repository and is not libgit2's to read.
#include "lib/fuzzing/target.h"
#include "services/ingest/hosting/origin.h"
#include "services/ingest/hosting/webhook.h"
#include "services/ingest/sources/ignore_rules.h"
#include "services/ingest/sources/location.h"

namespace codelore::ingest {
namespace {

// The first line is a path, and the rest a .gitignore. The last pattern that matches wins.
void JudgePath(std::string_view input) {
  const std::string_view path = fuzzing::TakeLine(input).substr(0, 4096);
  for (const bool is_folder : {false, true}) {
    const Verdict verdict = IgnoreRules(input).Judge(path, is_folder);
    CHECK(IgnoreRules(absl::StrCat(input, "\n\n# *")).Judge(path, is_folder) == verdict);
    if (path.empty() || absl::StrContains(path, '/')) continue;
    CHECK(IgnoreRules(absl::StrCat(input, "\n!*")).Judge(path, is_folder) == Verdict::kWanted);
  }
}

// Git must be given the address that was checked. Nothing is fetched.
void ReadOrigin(std::string_view url) {
  NormalizeOrigin(url);
  const absl::StatusOr<Origin> origin = ParseOrigin(url);
  if (!fuzzing::Accepted(origin)) return;
  CHECK(!origin->address.starts_with('-') && !origin->host.starts_with('-'));
  CHECK(std::ranges::none_of(origin->address, absl::ascii_iscntrl));
  const Origin again = ParseOrigin(origin->address).value();
  CHECK(std::tie(again.scheme, again.host, again.port, again.path) ==
        std::tie(origin->scheme, origin->host, origin->port, origin->path));
}

// Lines of `name: value`, an empty one, and the body. Only the secret opens the door.
void ReadWebhook(std::string_view input) {
  constexpr std::string_view kSecret = "whsec_c2VjcmV0";
  WebhookHeaders headers;
  for (std::string_view line; !(line = fuzzing::TakeLine(input)).empty();) {
    headers.insert(
        std::pair<std::string, std::string>(absl::StrSplit(line, absl::MaxSplits(": ", 1))));
  }
  const WebhookReader reader(kSecret);
  headers.erase("x-gitlab-token");
  CHECK(absl::IsUnauthenticated(reader.Read(headers, input, absl::UnixEpoch()).status()));
  headers["x-gitlab-token"] = kSecret;
  const auto urls = reader.Read(headers, input, absl::UnixEpoch());
  if (fuzzing::Accepted(urls)) fuzzing::CheckText(absl::StrJoin(*urls, " "));
}

const fuzzing::Registration kIgnore({.name = "gitignore", .run = JudgePath});
const fuzzing::Registration kOrigin({.name = "origin", .run = ReadOrigin});
const fuzzing::Registration kWebhook({.name = "webhook", .run = ReadWebhook});

}  // namespace
}  // namespace codelore::ingest
