// The process's Prometheus metrics.
//
// A metric is a cheap, thread-safe handle. Equal names and labels give handles to the same series,
// which lives as long as the process. Making a handle takes a lock, so keep it where it is hot:
//
//   static const metrics::Counter parsed("codelore_files_parsed_total", "Files parsed.");
//   parsed.Add();
//
// Names and label values come from our code, never from users: each value costs memory for good.
#ifndef CODELORE_LIB_METRICS_METRICS_H_
#define CODELORE_LIB_METRICS_METRICS_H_

#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace prometheus {
class Counter;
class Exposer;
class Gauge;
class Histogram;
}  // namespace prometheus

namespace codelore::metrics {

using Labels = std::map<std::string, std::string>;

// A total that only grows.
class Counter {
 public:
  Counter(const std::string& name, const std::string& help, const Labels& labels = {});
  void Add(double amount = 1) const;

 private:
  prometheus::Counter* series_;
};

// A level that goes up and down.
class Gauge {
 public:
  Gauge(const std::string& name, const std::string& help, const Labels& labels = {});
  void Set(double value) const;
  void Add(double amount) const;

 private:
  prometheus::Gauge* series_;
};

// A histogram of durations in seconds, with buckets from 100 microseconds to 5 minutes.
class Timer {
 public:
  Timer(const std::string& name, const std::string& help, const Labels& labels = {});
  void Observe(absl::Duration elapsed) const;

 private:
  prometheus::Histogram* series_;
};

// All series in Prometheus's text format.
std::string Scrape();

// Serves /metrics over HTTP on the loopback interface for as long as it lives.
class Endpoint {
 public:
  // Port 0 takes any free one. UNAVAILABLE if the port cannot be bound.
  static absl::StatusOr<std::unique_ptr<Endpoint>> Listen(int port);
  ~Endpoint();

  int port() const;

 private:
  explicit Endpoint(std::unique_ptr<prometheus::Exposer> exposer);

  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace codelore::metrics

#endif  // CODELORE_LIB_METRICS_METRICS_H_
