#include "services/knowledge/documents/download.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "lib/encoding/utf8.h"
#include "lib/http/http.h"
#include "lib/status/macros.h"
#include "services/knowledge/documents/address_check.h"
#include "services/knowledge/documents/document.h"
#include "services/knowledge/documents/url.h"

namespace codelore::knowledge {
namespace {

enum class Listing { kNone, kByPattern, kByName };

Listing ListingOf(const Url& url, const std::vector<std::string>& hosts) {
  const std::string usual_port = url.scheme == "https" ? ":443" : ":80";
  const std::string with_port = absl::StrCat(url.host, url.port.empty() ? usual_port : url.port);
  Listing listing = Listing::kNone;
  for (const std::string_view entry : hosts) {
    for (const std::string_view name : {std::string_view(url.host), std::string_view(with_port)}) {
      if (absl::EqualsIgnoreCase(name, entry)) return Listing::kByName;
      if (entry.starts_with("*.") && absl::EndsWithIgnoreCase(name, entry.substr(1))) {
        listing = Listing::kByPattern;
      }
    }
  }
  return listing;
}

}  // namespace

absl::StatusOr<Download> DownloadDocument(std::string_view url, const KnowledgeSettings& settings,
                                          absl::Time deadline,
                                          const std::function<absl::Status()>& check_alive,
                                          const std::vector<std::string>* only_hosts) {
  constexpr absl::Duration kLongestDownload = absl::Seconds(30);
  constexpr int kMostRedirects = 5;
  deadline = std::min(deadline, absl::Now() + kLongestDownload);
  ASSIGN_OR_RETURN(Url place, Url::Parse(url));
  Url source = place;
  source.credentials.clear();
  // Redirects are followed here, since what is allowed depends on each hop's host.
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    const std::string_view host = absl::StripSuffix(absl::StripPrefix(place.host, "["), "]");
    const Listing listing =
        only_hosts == nullptr ? Listing::kByPattern : ListingOf(place, *only_hosts);
    if (listing == Listing::kNone) {
      return absl::PermissionDeniedError(absl::StrCat(
          "this server fetches nothing from ", host, "; download the document and add the file, ",
          "or have the operator list the host in --allowed-document-hosts"));
    }
    const http::Request request{
        .url = place.ToString(),
        .max_bytes = kLargestDocumentSize,
        .timeout = deadline - absl::Now(),
        .max_redirects = 0,
        .vet_address =
            [&](std::string_view address) {
              if (listing == Listing::kByName) return absl::OkStatus();
              return CheckAddress(host, address, settings.allowed_private_addresses);
            },
        .check_alive = check_alive,
    };
    ASSIGN_OR_RETURN(http::Response response, http::Send(request));
    if (response.status / 100 == 3 && !response.Header("location").empty()) {
      ASSIGN_OR_RETURN(place, place.Resolve(response.Header("location")));
      continue;
    }
    RETURN_IF_ERROR(http::StatusOf(response));
    return Download{source.ToString(), ToValidUtf8(response.Header("content-type")),
                    std::move(response.body)};
  }
  return absl::FailedPreconditionError(
      absl::StrCat("the URL redirects more than ", kMostRedirects, " times"));
}

}  // namespace codelore::knowledge
