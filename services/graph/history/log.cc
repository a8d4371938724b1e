#include "services/graph/history/log.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/text/lines.h"
#include "services/graph/history/comparison.h"
#include "services/graph/history/lineage.h"
#include "services/graph/search/lookup.h"

namespace codelore::graph {
namespace {

constexpr int kMaxStates = 100'000;
constexpr int kMaxNamesakes = 100;

// "[path:]qualified.name", for symbols that the newest state does not have.
class NamePattern {
 public:
  explicit NamePattern(std::string_view text) : qualified_name_(text) {
    if (const size_t colon = text.rfind(':');
        colon != text.npos && colon > 0 && text[colon - 1] != ':') {
      path_ = text.substr(0, colon);
      qualified_name_ = text.substr(colon + 1);
    }
  }

  std::string_view name() const {
    return qualified_name_.substr(qualified_name_.find_last_of(".:/") + 1);
  }
  bool MayName(const v1::NodeSummary& symbol) const {
    const bool is_line = !path_.empty() && std::ranges::all_of(name(), absl::ascii_isdigit);
    return is_line || qualified_name_.ends_with(symbol.name());
  }
  bool Matches(const v1::NodeSummary& symbol) const {
    if (symbol.kind() == v1::NODE_KIND_FILE) {
      return path_.empty() && EndsWithPart(symbol.path(), '/', qualified_name_);
    }
    return EndsWithPart(symbol.qualified_name(), '.', qualified_name_) &&
           (path_.empty() || EndsWithPart(symbol.path(), '/', path_));
  }

 private:
  static bool EndsWithPart(std::string_view text, char separator, std::string_view end) {
    return text.ends_with(end) &&
           (text.size() == end.size() || text[text.size() - end.size() - 1] == separator);
  }

  std::string_view path_;
  std::string_view qualified_name_;
};

// A symbol as one state has it.
struct Sighting {
  size_t state;
  v1::NodeSummary symbol;
};

// Step i leads from state i - 1 to state i.
class Tracer {
 public:
  Tracer(Repository& repository, std::vector<const v1::LogState*> states,
         const rpc::CallScope& scope)
      : repository_(repository), states_(std::move(states)), scope_(scope) {}

  absl::StatusOr<v1::LogResponse> Run(std::string_view symbol) {
    log_.set_states_searched(states_.size());
    ASSIGN_OR_RETURN(std::vector<Sighting> found, FindInNewest(symbol));
    // A name that is spelt otherwise today counts only if the past has none as written.
    const NamePattern pattern(symbol);
    const auto as_written = [&](const Sighting& seen) { return pattern.MayName(seen.symbol); };
    if (std::ranges::none_of(found, as_written)) {
      ASSIGN_OR_RETURN(std::vector<Sighting> past, FindInPast(pattern));
      if (!past.empty()) found = std::move(past);
    }
    if (found.empty()) {
      RETURN_IF_ERROR(TraceExpiredRemoval(symbol));
    } else if (found.size() == 1) {
      RETURN_IF_ERROR(TraceForward(found[0]));
      RETURN_IF_ERROR(TraceBack(found[0]));
    } else {
      for (const Sighting& sighting : found) AddNamesake(sighting.symbol);
    }
    return std::move(log_);
  }

 private:
  void AddNamesake(const v1::NodeSummary& symbol) {
    if (log_.namesakes_size() < kMaxNamesakes) *log_.add_namesakes() = symbol;
  }

  void AddEntry(size_t step, const v1::SymbolChange& change) {
    v1::LogEntry& entry = *log_.add_entries();
    *entry.mutable_state() = *states_[step];
    *entry.mutable_change() = change;
  }

  absl::StatusOr<std::vector<Sighting>> FindInNewest(std::string_view symbol) {
    ASSIGN_OR_RETURN(const auto newest, repository_.loader.Open(states_.back()->snapshot()));
    ASSIGN_OR_RETURN(const std::vector<Node> nodes, LookUp(*newest, symbol));
    std::vector<Sighting> found;
    for (const Node node : nodes) {
      if (!node.is_package()) found.push_back({states_.size() - 1, SummaryOf(node)});
    }
    return found;
  }

  // The last sighting of each symbol that lost the name or went away.
  absl::StatusOr<std::vector<Sighting>> FindInPast(const NamePattern& pattern) {
    std::vector<Sighting> found;
    for (size_t step = states_.size() - 1; step > 0; --step) {
      ASSIGN_OR_RETURN(const Comparison comparison, Compare(step, std::nullopt));
      for (const Match& match : comparison.matches()) {
        const std::optional<v1::SymbolChange> change = comparison.Describe(match);
        if (!change || !match.before || !pattern.Matches(change->before()) ||
            (match.after && pattern.Matches(change->after()))) {
          continue;
        }
        const auto same = [&](const Sighting& later) {
          return later.symbol.id() == change->before().id();
        };
        if (std::ranges::none_of(found, same)) found.push_back({step - 1, change->before()});
      }
    }
    return found;
  }

  // Empty if `only_if_edited` names a file that the step leaves alone.
  absl::StatusOr<Comparison> Compare(size_t step, std::optional<std::string_view> only_if_edited) {
    RETURN_IF_ERROR(scope_.CheckAlive());
    ASSIGN_OR_RETURN(const auto before, repository_.manifests.Chain(states_[step - 1]->snapshot()));
    ASSIGN_OR_RETURN(const auto after, repository_.manifests.Chain(states_[step]->snapshot()));
    if (only_if_edited && !IsEdited({before.Find(*only_if_edited), after.Find(*only_if_edited)})) {
      return Comparison::Of(repository_, {});
    }
    return Comparison::Of(repository_, EditedFiles(before, after));
  }

  // Moves `symbol` across a step in either direction, and logs any change. False if the other side
  // does not have it.
  absl::StatusOr<bool> Cross(size_t step, bool forward, v1::NodeSummary& symbol) {
    ASSIGN_OR_RETURN(const Comparison comparison, Compare(step, symbol.path()));
    if (comparison.matches().empty()) return true;
    const Match* match =
        forward ? comparison.FindBefore(symbol.id()) : comparison.FindAfter(symbol.id());
    if (match == nullptr) return false;
    if (const auto change = comparison.Describe(*match)) AddEntry(step, *change);
    const Declaration other = forward ? match->after : match->before;
    if (other) symbol = SummaryOf(*other.symbol, other.file->graph.path());
    return static_cast<bool>(other);
  }

  absl::Status TraceForward(Sighting at) {
    for (bool exists = true; exists && ++at.state < states_.size();) {
      ASSIGN_OR_RETURN(exists, Cross(at.state, /*forward=*/true, at.symbol));
    }
    std::ranges::reverse(*log_.mutable_entries());
    *log_.mutable_symbol() = std::move(at.symbol);
    return absl::OkStatus();
  }

  absl::Status TraceBack(Sighting at) {
    for (; at.state > 0; --at.state) {
      ASSIGN_OR_RETURN(const bool exists, Cross(at.state, /*forward=*/false, at.symbol));
      if (!exists) return absl::OkStatus();
    }
    return TraceExpired(at.symbol, *states_.front());
  }

  // Goes on before `oldest`, the first state known to have `version`.
  absl::Status TraceExpired(const v1::NodeSummary& version, v1::LogState oldest) {
    ASSIGN_OR_RETURN(std::vector<v1::LogEntry> lineage, LineageOf(repository_.partition, version));
    if (!lineage.empty()) oldest = lineage.back().state();
    if (lineage.empty() || lineage.back().change().has_before()) {
      *log_.mutable_present_since() = std::move(oldest);
    }
    for (v1::LogEntry& entry : lineage) *log_.add_entries() = std::move(entry);
    return absl::OkStatus();
  }

  absl::Status TraceExpiredRemoval(std::string_view symbol) {
    const NamePattern pattern(symbol);
    ASSIGN_OR_RETURN(const auto removals, RemovalsOf(repository_.partition, pattern.name()));
    absl::btree_map<NodeId, const v1::LogEntry*> latest;
    for (const v1::LogEntry& removal : removals) {
      const v1::NodeSummary& removed = removal.change().before();
      if (pattern.Matches(removed)) latest[removed.id()] = &removal;
    }
    if (latest.empty()) {
      return absl::NotFoundError(absl::StrCat("no symbol \"", Excerpt(symbol, 200), "\" in ",
                                              states_.back()->revision(),
                                              " or in the indexed history before it"));
    }
    if (latest.size() > 1) {
      for (const auto& [id, removal] : latest) AddNamesake(removal->change().before());
      return absl::OkStatus();
    }
    const v1::LogEntry& removal = *log_.add_entries() = *latest.begin()->second;
    *log_.mutable_symbol() = removal.change().before();
    return TraceExpired(log_.symbol(), removal.state());
  }

  Repository& repository_;
  const std::vector<const v1::LogState*> states_;
  const rpc::CallScope& scope_;
  v1::LogResponse log_;
};

}  // namespace

absl::StatusOr<v1::LogResponse> Log(Repository& repository, const v1::LogRequest& request,
                                    const rpc::CallScope& scope) {
  if (request.states_size() > kMaxStates) {
    return absl::InvalidArgumentError(
        absl::StrCat("a log may span at most ", kMaxStates, " states"));
  }
  std::vector<const v1::LogState*> states;
  for (const v1::LogState& state : request.states()) {
    ASSIGN_OR_RETURN(const bool is_stored, repository.manifests.Hold(state.snapshot()));
    if (is_stored) states.push_back(&state);
  }
  if (states.empty()) return absl::NotFoundError("none of the states is stored");
  return Tracer(repository, std::move(states), scope).Run(request.symbol());
}

}  // namespace codelore::graph
