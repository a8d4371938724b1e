#include "services/ingest/extract/parser/table_parser.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "services/ingest/extract/parser/stack_graph.h"
#include "services/ingest/extract/parser/tokenizer.h"

namespace codelore::ingest {
namespace {

// Tree-sitter's limits: on readings after each token, and on those made while one is read.
constexpr size_t kMaxReadings = 6;
constexpr size_t kMaxNewReadings = 11;
// Ordinary code takes under one unit a byte. Tree-sitter's own allowance is larger, so it is
// always tree-sitter that refuses a text.
constexpr size_t kWorkAlwaysAllowed = 200'000;
constexpr size_t kWorkPerByte = 3;
// Reading so many bytes of the text counts as one unit.
constexpr size_t kBytesReadPerWork = 32;

using Reduction = decltype(TSParseAction::reduce);

struct Reading {
  enum class State : uint8_t { kOpen, kEnded, kFailed };

  FrameId top = StackGraph::kBottom;
  ScannerMemory memory = 0;
  State state = State::kOpen;
};

class TableParser {
 public:
  TableParser(const ParseTables& tables, std::string_view text, Forest& forest)
      : tables_(tables),
        tokenizer_(tables, text),
        forest_(forest),
        stacks_(forest),
        work_allowed_(kWorkAlwaysAllowed + kWorkPerByte * text.size()) {}

  // Readings take turns, each until it has caught up with the others.
  std::optional<TreeId> Run() && {
    uint32_t furthest = 0;
    while (!readings_.empty()) {
      for (size_t i = 0; i < readings_.size(); ++i) {
        while (readings_[i].state == Reading::State::kOpen) {
          if (!MayGoOn()) return std::nullopt;
          TakeToken(i);
          const uint32_t position = TopOf(i).position;
          if (position > furthest || (i > 0 && position == furthest)) {
            furthest = position;
            break;
          }
        }
      }
      if (readings_.size() > 1 || readings_[0].state != Reading::State::kOpen) Prune();
    }
    return MayGoOn() ? root_ : std::nullopt;
  }

 private:
  const Frame& TopOf(size_t reading) const { return stacks_[readings_[reading].top]; }

  bool MayGoOn() const {
    const size_t reading = tokenizer_.bytes_read() / kBytesReadPerWork;
    return forest_.size() + stacks_.work() + extras_moved_ + reading < work_allowed_ &&
           !stacks_.is_broken();
  }

  // Reduces until the reading can shift its next token, and does. It may start other readings.
  void TakeToken(size_t i) {
    const uint32_t position = TopOf(i).position;
    const ScannerMemory memory = readings_[i].memory;
    bool may_recall = true;
    while (tables_.lex_mode(TopOf(i).state).ends_extra()) {
      may_recall = false;
      Lexeme nothing;
      if (!Act(i, nothing, /*ends_extra=*/true) || !MayGoOn()) return;
    }
    const Lexeme* found = may_recall ? tokenizer_.RecallOrRead(TopOf(i).state, position, memory)
                                     : tokenizer_.Read(TopOf(i).state, position, memory);
    if (found == nullptr) {
      readings_[i].state = Reading::State::kFailed;
      return;
    }
    Lexeme token = *found;
    do {
      if (readings_.size() == 1 && ShiftAlone(token)) return;
    } while (Act(i, token, /*ends_extra=*/false) && MayGoOn());
  }

  // Does what Act would for the only reading, while nothing is to be chosen and no extra is in the
  // way. Most tokens need no more. True if the token was shifted.
  bool ShiftAlone(const Lexeme& token) {
    Reading& reading = readings_[0];
    FrameId top = reading.top;
    for (TSStateId state = stacks_[top].state;;) {
      const auto actions = tables_.Choices(state, token.symbol);
      if (actions.size() != 1) break;
      const TSParseAction action = actions[0].action;
      if (action.type == TSParseActionTypeShift) {
        if (!action.shift.extra) state = action.shift.state;
        reading.top = stacks_.Push(top, forest_.AddToken(token, action.shift.extra), state);
        if (token.is_scanned) reading.memory = token.memory;
        return true;
      }
      const Frame& frame = stacks_[top];
      if (action.type != TSParseActionTypeReduce || frame.below == 0 || frame.other_way != 0 ||
          forest_[frame.tree].is_extra || forest_.size() > work_allowed_) {
        break;
      }
      const Reduction& rule = action.reduce;
      FrameId base = frame.below;
      TreeId tree = 0;
      if (rule.child_count == 1) {
        tree = forest_.AddWrapper(rule.symbol, rule.production_id, rule.dynamic_precedence,
                                  frame.tree);
      } else {
        base = stacks_.WalkOnlyPath(top, rule.child_count, trees_);
        if (base == 0) break;
        tree = forest_.AddRule(rule.symbol, rule.production_id, rule.dynamic_precedence,
                               trees_.items(), frame.position);
      }
      state = tables_.StateAfter(stacks_[base].state, rule.symbol);
      stacks_.DropAbove(base);
      top = stacks_.Push(base, tree, state);
    }
    reading.top = top;
    return false;
  }

  // Does all that the tables say for the token in the reading's state. True if it is still to be
  // shifted. Every reduction starts a reading; without a shift, the last takes this one's place.
  bool Act(size_t i, Lexeme& token, bool ends_extra) {
    const auto actions = tables_.Choices(TopOf(i).state, token.symbol);
    if (actions.empty()) return TakeKeywordAsName(i, token);
    if (const TSParseAction& only = actions[0].action;
        actions.size() == 1 && only.type == TSParseActionTypeReduce) {
      if (ReduceInPlace(i, only.reduce, ends_extra))
        return readings_[i].state == Reading::State::kOpen;
    }
    size_t successor = 0;
    for (const TSParseActionEntry& entry : actions) {
      if (entry.action.type != TSParseActionTypeReduce) {
        Conclude(i, entry.action, token);
        return false;
      }
      const size_t next = readings_.size();
      ReduceEveryPath(i, entry.action.reduce, ends_extra);
      if (readings_.size() > next) successor = next;
    }
    if (successor == 0) {
      readings_[i].state = Reading::State::kEnded;
      return false;
    }
    readings_[i] = readings_[successor];
    readings_.erase(readings_.begin() + successor);
    return true;
  }

  void Conclude(size_t i, const TSParseAction& action, const Lexeme& token) {
    Reading& reading = readings_[i];
    if (action.type == TSParseActionTypeShift) {
      const auto& shift = action.shift;
      const TSStateId state = shift.extra ? TopOf(i).state : shift.state;
      reading.top = stacks_.Push(reading.top, forest_.AddToken(token, shift.extra), state);
      if (token.is_scanned) reading.memory = token.memory;
    } else if (action.type == TSParseActionTypeAccept) {
      reading.top = stacks_.Push(reading.top, forest_.AddToken(token, /*is_extra=*/true), 0);
      reading.state = Reading::State::kEnded;
      Accept(reading.top);
    } else {
      reading.state = Reading::State::kFailed;
    }
  }

  // A keyword that has no use here may be a name. If not, the reading fails.
  bool TakeKeywordAsName(size_t i, Lexeme& token) {
    const TSSymbol name = tables_.grammar().keyword_capture_token;
    if (token.is_keyword && token.symbol != name &&
        !tables_.IsReserved(TopOf(i).state, token.symbol)) {
      token.symbol = name;
      return true;
    }
    readings_[i].state = Reading::State::kFailed;
    return false;
  }

  // The usual case, which needs no new reading. False if it does not apply.
  bool ReduceInPlace(size_t i, const Reduction& reduction, bool ends_extra) {
    if (readings_.size() >= kMaxNewReadings) return false;
    const FrameId base = stacks_.WalkOnlyPath(readings_[i].top, reduction.child_count, trees_);
    if (base == 0) return false;
    const bool is_alone = readings_.size() == 1;
    if (is_alone) stacks_.DropAbove(base);
    const Reading reduced = {.top = PushRule(base, AddRule(reduction, base), reduction, ends_extra),
                             .memory = readings_[i].memory};
    if (!is_alone && JoinAnother(reduced, i)) {
      readings_[i].state = Reading::State::kEnded;
    } else {
      readings_[i].top = reduced.top;
    }
    return true;
  }

  void ReduceEveryPath(size_t i, const Reduction& reduction, bool ends_extra) {
    const size_t most =
        kMaxNewReadings + std::ranges::count(readings_, Reading::State::kEnded, &Reading::state);
    const auto paths = stacks_.FindPaths(readings_[i].top, reduction.child_count);
    for (size_t next = 0; next < paths.size() && readings_.size() < most;) {
      const FrameId base = paths[next].base;
      size_t chosen = next++;
      stacks_.ListTrees(paths[chosen], trees_);
      TreeId best = AddRule(reduction, base);
      for (; next < paths.size() && paths[next].base == base; ++next) {
        stacks_.ListTrees(paths[next], trees_);
        if (const TreeId rival = AddRule(reduction, base); forest_.IsBetter(rival, best)) {
          best = rival;
          chosen = next;
        }
      }
      if (chosen + 1 != next) stacks_.ListTrees(paths[chosen], trees_);
      const Reading reduced = {.top = PushRule(base, best, reduction, ends_extra),
                               .memory = readings_[i].memory};
      if (!JoinAnother(reduced, i)) readings_.push_back(reduced);
    }
    stacks_.KeepAll();
  }

  // Makes a tree of `trees_`, without the extras at its end.
  TreeId AddRule(const Reduction& reduction, FrameId base) {
    std::span<const TreeId> children = trees_.items();
    while (!children.empty() && forest_[children.front()].is_extra) children = children.subspan(1);
    return forest_.AddRule(reduction.symbol, reduction.production_id, reduction.dynamic_precedence,
                           children, stacks_[base].position);
  }

  // Pushes what AddRule made of `trees_`, and then the extras that it left out.
  FrameId PushRule(FrameId base, TreeId rule, const Reduction& reduction, bool ends_extra) {
    const TSStateId state = tables_.StateAfter(stacks_[base].state, reduction.symbol);
    if (ends_extra && state == stacks_[base].state) forest_[rule].is_extra = true;
    FrameId top = stacks_.Push(base, rule, state);
    for (size_t left = trees_.size() - forest_[rule].child_count; left > 0; --left) {
      top = stacks_.Push(top, trees_[left - 1], state);
      ++extras_moved_;
    }
    return top;
  }

  bool TryToJoin(const Reading& kept, const Reading& joined) {
    const Frame& left = stacks_[kept.top];
    const Frame& right = stacks_[joined.top];
    if (kept.state != Reading::State::kOpen || left.state != right.state ||
        left.position != right.position || kept.memory != joined.memory) {
      return false;
    }
    stacks_.Join(kept.top, joined.top);
    return true;
  }

  bool JoinAnother(const Reading& reading, size_t origin) {
    for (size_t i = 0; i < readings_.size(); ++i) {
      if (i != origin && TryToJoin(readings_[i], reading)) return true;
    }
    return false;
  }

  // The root is the start rule with the extras around it among its children.
  void Accept(FrameId top) {
    for (const StackGraph::Path& path : stacks_.FindPaths(top, StackGraph::kAllTrees)) {
      stacks_.ListTrees(path, trees_);
      std::vector<TreeId> trees(trees_.items().begin(), trees_.items().end());
      const auto is_rule = [&](TreeId id) { return !forest_[id].is_extra; };
      const auto place = std::ranges::find_if(trees, is_rule);
      if (place == trees.end()) continue;
      const Tree rule = forest_[*place];
      const auto children = forest_.ChildrenOf(rule);
      trees.insert(trees.erase(place), children.begin(), children.end());
      const TreeId root = forest_.AddRule(rule.symbol, rule.production, 0, trees, 0);
      if (!root_ || forest_.IsBetter(root, *root_)) root_ = root;
    }
  }

  // Leaves the open readings, joined where they meet, with the higher precedences first.
  void Prune() {
    std::erase_if(readings_, [](const Reading& it) { return it.state != Reading::State::kOpen; });
    for (size_t i = 1; i < readings_.size();) {
      const int32_t precedence = TopOf(i).precedence;
      bool is_joined = false;
      for (size_t earlier = 0; earlier < i && !is_joined; ++earlier) {
        const bool is_better = precedence > TopOf(earlier).precedence;
        is_joined = TryToJoin(readings_[earlier], readings_[i]);
        if (!is_joined && is_better) std::swap(readings_[earlier], readings_[i]);
      }
      if (is_joined) {
        readings_.erase(readings_.begin() + i);
      } else {
        ++i;
      }
    }
    if (readings_.size() > kMaxReadings) readings_.resize(kMaxReadings);
    stacks_.KeepAll();
  }

  const ParseTables& tables_;
  Tokenizer tokenizer_;
  Forest& forest_;
  StackGraph stacks_;
  const size_t work_allowed_;
  size_t extras_moved_ = 0;
  std::vector<Reading> readings_ = {Reading()};
  // Those of the path that is being reduced, last first.
  Pile<TreeId> trees_;
  std::optional<TreeId> root_;
};

}  // namespace

std::optional<TreeId> ParseWithTables(const ParseTables& tables, std::string_view text,
                                      Forest& forest) {
  if (tables.grammar().production_id_count > Forest::kMaxProductions) return std::nullopt;
  return TableParser(tables, text, forest).Run();
}

}  // namespace codelore::ingest
