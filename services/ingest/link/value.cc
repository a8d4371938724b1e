#include "services/ingest/link/value.h"

#include <algorithm>

#include "absl/algorithm/container.h"

namespace codelore::ingest {
namespace {

// A wider union says too little to follow.
constexpr size_t kMaxAlternatives = 48;

auto Fields(const Value& value) {
  return std::tie(value.kind, value.is_exact, value.decl, value.env, value.items, value.text,
                  value.root, value.space);
}

bool MayHoldTypeParameter(const Value& value) {
  if (value.decl && value.decl->kind == DeclKind::kTypeParameter) return true;
  // A function type or type literal may name one anywhere inside.
  if (value.decl && value.decl->symbol == 0) return true;
  return absl::c_any_of(value.items, [](ValuePtr item) { return item->is_generic; });
}

}  // namespace

ValuePtr BoundIn(const Env* env, DeclRef key) {
  for (; env != nullptr; env = env->outer) {
    if (env->key == key) return env->value;
  }
  return nullptr;
}

size_t ValueArena::SameValue::operator()(ValuePtr value) const {
  return absl::HashOf(Fields(*value));
}

bool ValueArena::SameValue::operator()(ValuePtr left, ValuePtr right) const {
  return Fields(*left) == Fields(*right);
}

ValueArena::ValueArena()
    : unknown_(Make({})),
      null_(Make({.kind = ValueKind::kNull})),
      opaque_(Make({.kind = ValueKind::kOpaque})) {}

ValuePtr ValueArena::Make(const Value& value) {
  return *values_.lazy_emplace(&value, [&](const auto& construct) {
    Value kept = value;
    kept.is_generic = MayHoldTypeParameter(value);
    kept.items = Keep(value.items);
    kept.text = {Keep<char>(value.text).data(), value.text.size()};
    construct(Keep<Value>({kept}).data());
  });
}

ValuePtr ValueArena::External(std::string_view name) {
  return Make({.kind = ValueKind::kExternal, .text = name});
}

ValuePtr ValueArena::Module(const File& file) {
  return Make({.kind = ValueKind::kModule, .decl = {.file = &file}});
}

ValuePtr ValueArena::Namespace(uint64_t root, uint64_t space, std::string_view text) {
  return Make({.kind = ValueKind::kNamespace, .text = text, .root = root, .space = space});
}

ValuePtr ValueArena::Union(ValueSpan alternatives) {
  if (alternatives.size() == 1) return alternatives[0];
  Values distinct;
  for (const ValuePtr& alternative : alternatives) {
    for (const ValuePtr value : Alternatives(alternative)) {
      if (value != null_ && !absl::c_linear_search(distinct, value)) distinct.push_back(value);
    }
    if (distinct.size() > kMaxAlternatives) return unknown_;
  }
  if (distinct.size() <= 1) return distinct.empty() ? null_ : distinct[0];
  return Make({.kind = ValueKind::kUnion, .items = distinct});
}

ValuePtr ValueArena::WithItems(ValuePtr value, ValueSpan items) {
  Value changed = *value;
  changed.items = items;
  return Make(changed);
}

ValuePtr ValueArena::Widen(ValuePtr value) {
  if (value->Is(ValueKind::kUnion)) {
    Values widened;
    for (const ValuePtr alternative : value->items) widened.push_back(Widen(alternative));
    return Union(widened);
  }
  if (!value->Is(ValueKind::kInstance) || (!value->is_exact && value->text.empty())) return value;
  Value wide = *value;
  wide.is_exact = false;
  wide.text = {};
  return Make(wide);
}

const Env* ValueArena::Bind(const Env* outer, DeclRef key, ValuePtr value) {
  const Env*& env = envs_[{outer, key, value}];
  if (env == nullptr) env = Keep<Env>({Env{key, value, outer}}).data();
  return env;
}

Meaning ValueArena::MeaningOf(absl::Span<const Candidate> candidates) {
  if (candidates.empty()) return {.value = unknown_};
  if (candidates.size() == 1) return {Keep(candidates), candidates[0].value};
  Candidates distinct;
  Values values;
  for (const Candidate& candidate : candidates) {
    const auto is_same = [&](const Candidate& other) {
      return other.value == candidate.value && other.holder == candidate.holder &&
             other.receiver == candidate.receiver;
    };
    if (absl::c_any_of(distinct, is_same)) continue;
    if (distinct.size() == kMaxAlternatives) return MeaningOf(unknown_);
    distinct.push_back(candidate);
    values.push_back(candidate.value);
  }
  return {Keep<Candidate>(distinct), Union(values)};
}

}  // namespace codelore::ingest
