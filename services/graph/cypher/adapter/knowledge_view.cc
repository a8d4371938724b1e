#include "services/graph/cypher/adapter/knowledge_view.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lib/text/moments.h"
#include "nlohmann/json.hpp"
#include "services/graph/cypher/adapter/code_properties.h"
#include "services/graph/notes/knowledge_graph.h"

namespace codelore::graph {
namespace {

using cypher::Value;

// Deeper parts of `properties` read as null.
constexpr int kMaxJsonDepth = 16;

Value FromJson(const nlohmann::json& json, int depth) {
  if (json.is_boolean()) return Value::Boolean(json.get<bool>());
  if (json.is_string()) return Value::String(json.get_ref<const std::string&>());
  const bool is_too_large = json.is_number_unsigned() && json.get<uint64_t>() > INT64_MAX;
  if (json.is_number_integer() && !is_too_large) return Value::Integer(json.get<int64_t>());
  if (json.is_number()) return Value::Float(json.get<double>());
  if (!json.is_structured() || depth == kMaxJsonDepth) return {};
  cypher::Values items;
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (json.is_object()) items.push_back(Value::String(item.key()));
    items.push_back(FromJson(*item, depth + 1));
  }
  return json.is_object() ? Value::Map(std::move(items)) : Value::List(std::move(items));
}

// Of one width, so that the order of the strings is that of the times.
Value Moment(int64_t micros) { return Value::String(FormatMoment(micros)); }

Value ItemProperty(const v1::KnowledgeItem& item, Field field,
                   const std::map<std::string_view, Value>& properties) {
  switch (field) {
    case Field::kId:
      return Value::StringAt(item.id());
    case Field::kKind:
      return Value::StringAt("Entity");
    case Field::kText:
    case Field::kFact:
      return TextIfAny(item.text());
    case Field::kType:
      return TextIfAny(item.type());
    case Field::kConfidence:
      return Value::Float(item.confidence());
    case Field::kSource:
      return TextIfAny(item.provenance().source());
    case Field::kAuthor:
      return TextIfAny(item.provenance().author());
    case Field::kSpeaker:
      return TextIfAny(item.speaker());
    case Field::kTitle:
      return TextIfAny(item.title());
    case Field::kCitation:
      return TextIfAny(item.citation());
    case Field::kAliases:
      return ListOf(item.aliases());
    case Field::kMentions:
      return ListOf(item.mentions());
    case Field::kValidFrom:
      return item.has_valid_from() ? Moment(item.valid_from()) : Value();
    case Field::kValidTo:
      return item.has_valid_to() ? Moment(item.valid_to()) : Value();
    case Field::kKnownFrom:
      return Moment(item.known_from());
    default: {
      const auto found = properties.find(item.properties());
      return found == properties.end() ? Value() : found->second;
    }
  }
}

Value LinkProperty(const v1::CodeLink& link, Field field) {
  if (field == Field::kAmbiguous) return Value::Boolean(link.ambiguous());
  if (field == Field::kChanged) return Value::Boolean(link.changed());
  if (field == Field::kMention) return TextIfAny(link.mention());
  return TextIfAny(field == Field::kFormerName ? link.former_name() : link.former_path());
}

using EdgeKey = std::pair<cypher::TypeId, cypher::NodeId>;

EdgeKey SourceKey(const cypher::Edge& edge) { return {edge.type, edge.from}; }
EdgeKey TargetKey(const cypher::Edge& edge) { return {edge.type, edge.to}; }

}  // namespace

KnowledgeView::KnowledgeView(std::shared_ptr<const KnowledgeGraph> knowledge,
                             const SnapshotIndex& index)
    : knowledge_(std::move(knowledge)), first_entity_(index.size()) {
  if (knowledge_ == nullptr) return;
  entities_.resize(knowledge_->entities.size());
  std::iota(entities_.begin(), entities_.end(), first_entity_);
  for (const v1::KnowledgeItem& entity : knowledge_->entities) ReadProperties(entity.properties());
  for (size_t place = 0; place < knowledge_->relationships.size(); ++place) {
    const auto& [head, tail, item] = knowledge_->relationships[place];
    by_source_.push_back({first_entity_ + head, first_entity_ + tail,
                          item.type() == "SAID" ? kSaidType : kRelatesToType, place});
    ReadProperties(item.properties());
  }
  for (size_t place = 0; place < knowledge_->about.size(); ++place) {
    const auto& [entity, link] = knowledge_->about[place];
    if (const std::optional<Node> node = index.snapshot().FindNode(link.node())) {
      by_source_.push_back({first_entity_ + entity, index.NumberOf(*node), kAboutType, place});
    }
  }
  by_target_ = by_source_;
  std::ranges::stable_sort(by_source_, {}, &SourceKey);
  std::ranges::stable_sort(by_target_, {}, &TargetKey);
}

void KnowledgeView::ReadProperties(const std::string& json) {
  if (json.empty() || properties_.contains(json)) return;
  const Value map = FromJson(nlohmann::json::parse(json, nullptr, /*allow_exceptions=*/false), 0);
  if (!map.is(cypher::Type::kMap)) return;
  properties_.emplace(json, map);
  for (size_t i = 0; i < map.items().size(); i += 2) custom_names_.emplace(map.items()[i].string());
}

std::optional<cypher::NodeId> KnowledgeView::FindEntity(std::string_view id) const {
  for (const cypher::NodeId entity : entities_) {
    if (knowledge_->entities[entity - first_entity_].id() == id) return entity;
  }
  return std::nullopt;
}

std::span<const cypher::Edge> KnowledgeView::Edges(cypher::NodeId node, cypher::Direction direction,
                                                   cypher::TypeId type) const {
  const bool is_outgoing = direction == cypher::Direction::kOutgoing;
  return std::ranges::equal_range(is_outgoing ? by_source_ : by_target_, EdgeKey(type, node), {},
                                  is_outgoing ? &SourceKey : &TargetKey);
}

Value KnowledgeView::Property(cypher::NodeId entity, Field field) const {
  if (!NodesHave(kEntityLabel, field)) return {};
  return ItemProperty(knowledge_->entities[entity - first_entity_], field, properties_);
}

Value KnowledgeView::Property(const cypher::Edge& edge, Field field) const {
  if (!EdgesHave(edge.type, field)) return {};
  if (edge.type == kAboutType) return LinkProperty(knowledge_->about[edge.detail].link, field);
  return ItemProperty(knowledge_->relationships[edge.detail].item, field, properties_);
}

}  // namespace codelore::graph
