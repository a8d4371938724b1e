// The values of Cypher. A Value is two words and immutable. Copies share their contents without
// locks, so a value and its copies belong to one thread.
#ifndef CODELORE_SERVICES_GRAPH_CYPHER_MODEL_VALUE_H_
#define CODELORE_SERVICES_GRAPH_CYPHER_MODEL_VALUE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "services/graph/cypher/model/metered.h"

namespace codelore::cypher {

// Nodes are numbered from 0 without gaps, so a number can index an array.
using NodeId = uint32_t;

// Two edges are the same if all fields are.
struct Edge {
  NodeId Other(NodeId end) const { return end == from ? to : from; }
  auto operator<=>(const Edge&) const = default;

  NodeId from;
  NodeId to;
  // An index into Schema::edge_types.
  uint32_t type;
  // The graph's own. It tells parallel edges apart.
  uint64_t detail;
};

struct Temporal;

// In the order that ORDER BY gives values of different types.
enum class Type : uint8_t {
  kMap,
  kNode,
  kEdge,
  kList,
  kPath,
  kTemporal,
  kString,
  kBoolean,
  kInteger,
  kFloat,
  kNull,
};

// One bit for each Type.
using TypeSet = uint32_t;
template <typename... Types>
constexpr TypeSet SetOf(Types... types) {
  return ((1U << static_cast<int>(types)) | ...);
}
inline constexpr TypeSet kAnyType = SetOf(Type::kNull) - 1;
inline constexpr TypeSet kBooleans = SetOf(Type::kBoolean);
inline constexpr TypeSet kIntegers = SetOf(Type::kInteger);
inline constexpr TypeSet kFloats = SetOf(Type::kFloat);
inline constexpr TypeSet kStrings = SetOf(Type::kString);
inline constexpr TypeSet kLists = SetOf(Type::kList);
inline constexpr TypeSet kMaps = SetOf(Type::kMap);
inline constexpr TypeSet kNodes = SetOf(Type::kNode);
inline constexpr TypeSet kEdges = SetOf(Type::kEdge);
inline constexpr TypeSet kPaths = SetOf(Type::kPath);
inline constexpr TypeSet kTemporals = SetOf(Type::kTemporal);
inline constexpr TypeSet kNumbers = SetOf(Type::kInteger, Type::kFloat);

// "an integer or a float".
std::string DescribeTypes(TypeSet types);

class Value;
using Values = MeteredVector<Value>;

class Value {
 public:
  // The most levels of lists and maps, and the greatest weight. A list may hold another many times,
  // so without the second a few bytes could take for ever to compare.
  static constexpr uint32_t kMaxDepth = 200;
  static constexpr uint64_t kMaxWeight = 50'000'000;

  // Null.
  Value() = default;
  static Value Boolean(bool value) { return {Type::kBoolean, {.integer = value}}; }
  static Value Integer(int64_t value) { return {Type::kInteger, {.integer = value}}; }
  static Value Float(double value) { return {Type::kFloat, {.real = value}}; }
  static Value Node(NodeId node) { return {Type::kNode, {.integer = node}}; }
  // These two keep a reference to what they are given. All text is UTF-8.
  static Value EdgeAt(const Edge& edge) { return {Type::kEdge, {.edge = &edge}}; }
  static Value StringAt(std::string_view text) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is kept below.
    Value value(Type::kString, {.characters = text.data()});
    value.size_ = text.size();
    return value;
  }
  static Value String(std::string_view text);
  static Value Time(const Temporal& temporal);
  // These three throw Error past the limits above.
  static Value List(Values items);
  // A node, then an edge and a node for each step.
  static Value Path(Values elements);
  // Each key, a string, is followed by its value. Of equal keys the last counts.
  static Value Map(Values keys_and_values);

  Value(const Value& other)
      : type_(other.type_), is_shared_(other.is_shared_), size_(other.size_), data_(other.data_) {
    if (is_shared_) ++data_.shared->references;
  }
  Value(Value&& other) noexcept
      : type_(std::exchange(other.type_, Type::kNull)),
        is_shared_(std::exchange(other.is_shared_, false)),
        size_(other.size_),
        data_(other.data_) {}
  Value& operator=(Value other) noexcept {
    std::swap(type_, other.type_);
    std::swap(is_shared_, other.is_shared_);
    size_ = other.size_;
    std::swap(data_, other.data_);
    return *this;
  }
  ~Value() {
    if (is_shared_) Release(data_.shared);
  }

  Type type() const { return type_; }
  bool is(Type type) const { return type_ == type; }
  bool is_null() const { return type_ == Type::kNull; }
  bool is_number() const { return is(Type::kInteger) || is(Type::kFloat); }

  // Each is for values of its own type.
  bool boolean() const { return data_.integer != 0; }
  int64_t integer() const { return data_.integer; }
  // An integer or a float.
  double number() const { return is(Type::kFloat) ? data_.real : data_.integer; }
  NodeId node() const { return data_.integer; }
  const Edge& edge() const { return *data_.edge; }
  const Temporal& temporal() const { return *static_cast<const Temporal*>(data_.shared->contents); }
  std::string_view string() const {
    return {is_shared_ ? static_cast<const char*>(data_.shared->contents) : data_.characters,
            size_};
  }
  // Of a list, path or map, as their constructors take them. A map's keys ascend.
  std::span<const Value> items() const {
    return {static_cast<const Value*>(data_.shared->contents), size_};
  }
  // Of a map. Null if it lacks the key.
  Value Find(std::string_view key) const;

  // About how many steps it takes to visit all of it.
  uint64_t weight() const { return is_shared_ ? data_.shared->weight : 1 + size_ / kBytesPerStep; }
  uint32_t depth() const { return is_shared_ ? data_.shared->depth : 0; }

 private:
  static constexpr size_t kBytesPerStep = 16;

  struct Shared {
    virtual ~Shared() = default;

    uint32_t references = 1;
    uint32_t depth = 0;
    uint64_t weight = 1;
    const void* contents = nullptr;
  };
  template <typename Contents>
  struct Holder;

  union Data {
    int64_t integer;
    double real;
    const char* characters;
    const Edge* edge;
    Shared* shared;
  };

  Value(Type type, Data data) : type_(type), data_(data) {}
  static Value Sharing(Type type, Shared* shared, size_t size);
  static Value Container(Type type, Values items);
  static void Release(Shared* shared);

  Type type_ = Type::kNull;
  bool is_shared_ = false;
  uint32_t size_ = 0;
  Data data_ = {};
};

// "a list", for messages.
inline std::string DescribeType(const Value& value) { return DescribeTypes(SetOf(value.type())); }

// The shortest spelling that reads back the same, and never like an integer: "2.0", "1e+30", "NaN".
std::string FormatFloat(double number);

}  // namespace codelore::cypher

#endif  // CODELORE_SERVICES_GRAPH_CYPHER_MODEL_VALUE_H_
