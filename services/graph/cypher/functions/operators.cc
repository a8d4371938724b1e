#include "services/graph/cypher/functions/operators.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/graph/cypher/model/error.h"
#include "services/graph/cypher/model/temporal.h"

namespace codelore::cypher {
namespace {

bool IsDuration(const Value& value) {
  return value.is(Type::kTemporal) && value.temporal().kind == Temporal::Kind::kDuration;
}

// `on_integers` stores its result, and returns whether it overflowed.
template <typename OnIntegers, typename OnFloats>
Value Calculate(std::string_view symbol, const Value& left, const Value& right,
                OnIntegers on_integers, OnFloats on_floats) {
  if (left.is(Type::kInteger) && right.is(Type::kInteger)) {
    int64_t result = 0;
    if (!on_integers(left.integer(), right.integer(), &result)) return Value::Integer(result);
    Fail(kArithmeticError, absl::StrCat(left.integer(), " ", symbol, " ", right.integer(),
                                        " does not fit in 64 bits"));
  }
  if (left.is_number() && right.is_number()) {
    return Value::Float(on_floats(left.number(), right.number()));
  }
  if (left.is_null() || right.is_null()) return {};
  Fail(kInvalidArgumentType, absl::StrCat("`", symbol, "` cannot combine ", DescribeType(left),
                                          " and ", DescribeType(right)));
}

void CheckDivisor(int64_t divisor) {
  if (divisor == 0) Fail(kArithmeticError, "division by zero");
}

// The budget counts a value only once it is made, and each join can double it.
void CheckJoin(size_t bytes) {
  constexpr size_t kMaxJoinedBytes = 128 << 20;
  if (bytes <= kMaxJoinedBytes) return;
  Fail(kTooLarge, absl::StrCat("+ passed the size limit of ", kMaxJoinedBytes >> 20, " MB"));
}

Value JoinLists(const Value& left, const Value& right) {
  const auto items = [](const Value& value) {
    return value.is(Type::kList) ? value.items() : std::span(&value, 1);
  };
  CheckJoin((items(left).size() + items(right).size()) * sizeof(Value));
  Values joined;
  joined.reserve(items(left).size() + items(right).size());
  joined.assign(items(left).begin(), items(left).end());
  joined.insert(joined.end(), items(right).begin(), items(right).end());
  return Value::List(std::move(joined));
}

}  // namespace

void WrongType(std::string_view what, TypeSet wanted, const Value& given) {
  Fail(kInvalidArgumentType,
       absl::StrCat(what, " takes ", DescribeTypes(wanted), ", not ", DescribeType(given)));
}

size_t FindText(std::string_view text, std::string_view part) {
  constexpr size_t kShortPart = 32;
  if (part.size() <= kShortPart || part.size() > text.size()) return text.find(part);
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

std::string ScalarToString(const Value& value) {
  if (value.is(Type::kString)) return std::string(value.string());
  if (value.is(Type::kInteger)) return absl::StrCat(value.integer());
  if (value.is(Type::kFloat)) return FormatFloat(value.number());
  if (value.is(Type::kTemporal)) return value.temporal().ToString();
  return value.boolean() ? "true" : "false";
}

Value Add(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return {};
  const TypeSet types = SetOf(left.type(), right.type());
  if ((types & kLists) != 0) return JoinLists(left, right);
  if ((types & kStrings) != 0 && (types & ~(kStrings | kNumbers | kBooleans)) == 0) {
    const std::string end = ScalarToString(right);
    std::string joined = ScalarToString(left);
    CheckJoin(joined.size() + end.size());
    return Value::String(joined += end);
  }
  if (types == kTemporals) {
    if (IsDuration(right)) return Value::Time(left.temporal().Plus(right.temporal(), 1));
    if (IsDuration(left)) return Value::Time(right.temporal().Plus(left.temporal(), 1));
  }
  return Calculate(
      "+", left, right,
      [](int64_t x, int64_t y, int64_t* sum) { return __builtin_add_overflow(x, y, sum); },
      std::plus());
}

Value Subtract(const Value& left, const Value& right) {
  if (left.is(Type::kTemporal) && IsDuration(right)) {
    return Value::Time(left.temporal().Plus(right.temporal(), -1));
  }
  return Calculate(
      "-", left, right,
      [](int64_t x, int64_t y, int64_t* rest) { return __builtin_sub_overflow(x, y, rest); },
      std::minus());
}

Value Multiply(const Value& left, const Value& right) {
  return Calculate(
      "*", left, right,
      [](int64_t x, int64_t y, int64_t* product) { return __builtin_mul_overflow(x, y, product); },
      std::multiplies());
}

Value Divide(const Value& left, const Value& right) {
  const auto divide = [](int64_t x, int64_t y, int64_t* quotient) {
    CheckDivisor(y);
    if (y == -1) return __builtin_mul_overflow(x, y, quotient);
    *quotient = x / y;
    return false;
  };
  return Calculate("/", left, right, divide, std::divides());
}

Value Modulo(const Value& left, const Value& right) {
  const auto divide = [](int64_t x, int64_t y, int64_t* remainder) {
    CheckDivisor(y);
    *remainder = y == -1 ? 0 : x % y;
    return false;
  };
  return Calculate("%", left, right, divide, [](double x, double y) { return std::fmod(x, y); });
}

Value Power(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return {};
  if (!left.is_number() || !right.is_number()) {
    WrongType("`^`", kNumbers, left.is_number() ? right : left);
  }
  return Value::Float(std::pow(left.number(), right.number()));
}

Value Negate(const Value& value) {
  if (value.is(Type::kFloat)) return Value::Float(-value.number());
  if (IsDuration(value)) return Value::Time(Temporal().Plus(value.temporal(), -1));
  return Subtract(Value::Integer(0), value);
}

Value PropertyOf(const Value& subject, std::string_view name, PropertyKey key, Graph& graph) {
  switch (subject.type()) {
    case Type::kNode:
      return graph.Property(subject.node(), key);
    case Type::kEdge:
      return graph.Property(subject.edge(), key);
    case Type::kMap:
      return subject.Find(name);
    case Type::kTemporal:
      return subject.temporal().Field(name);
    case Type::kNull:
      return {};
    default:
      WrongType(Excerpt(absl::StrCat(".", name)), kNodes | kEdges | kMaps, subject);
  }
}

Value PropertiesOf(const Value& subject, Graph& graph) {
  if (subject.is(Type::kNode)) return graph.Properties(subject.node());
  if (subject.is(Type::kEdge)) return graph.Properties(subject.edge());
  if (subject.is(Type::kMap) || subject.is_null()) return subject;
  WrongType("a map projection", kNodes | kEdges | kMaps, subject);
}

Value Subscript(const Value& subject, const Value& index, Graph& graph) {
  if (subject.is_null() || index.is_null()) return {};
  if (subject.is(Type::kList)) {
    if (!index.is(Type::kInteger)) WrongType("a list's index", kIntegers, index);
    const int64_t size = subject.items().size();
    const int64_t place = index.integer() < 0 ? index.integer() + size : index.integer();
    return place >= 0 && place < size ? subject.items()[place] : Value();
  }
  if ((SetOf(subject.type()) & (kNodes | kEdges | kMaps)) == 0) {
    WrongType("`[]`", kLists | kNodes | kEdges | kMaps, subject);
  }
  if (!index.is(Type::kString)) {
    Fail(kMapElementAccessByNonString,
         absl::StrCat("a key is a string, not ", DescribeType(index)));
  }
  return PropertiesOf(subject, graph).Find(index.string());
}

Value Slice(const Value& list, const Value& start, const Value& end) {
  if (list.is_null() || start.is_null() || end.is_null()) return {};
  if (!list.is(Type::kList)) WrongType("`[..]`", kLists, list);
  const int64_t size = list.items().size();
  const auto place = [&](const Value& index) {
    if (!index.is(Type::kInteger)) WrongType("a list's index", kIntegers, index);
    const int64_t number = index.integer();
    return list.items().begin() + std::clamp<int64_t>(number < 0 ? number + size : number, 0, size);
  };
  return Value::List(Values(place(start), std::max(place(start), place(end))));
}

}  // namespace codelore::cypher
