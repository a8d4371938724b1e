#include "lib/metrics/metrics.h"

#include <exception>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "prometheus/counter.h"
#include "prometheus/exposer.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"
#include "prometheus/text_serializer.h"

namespace codelore::metrics {
namespace {

const std::shared_ptr<prometheus::Registry>& Registry() {
  static const absl::NoDestructor registry(std::make_shared<prometheus::Registry>());
  return *registry;
}

prometheus::Histogram::BucketBoundaries SecondsBuckets() {
  return {0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300};
}

}  // namespace

Counter::Counter(const std::string& name, const std::string& help, const Labels& labels)
    : series_(&prometheus::BuildCounter().Name(name).Help(help).Register(*Registry()).Add(labels)) {
}

void Counter::Add(double amount) const { series_->Increment(amount); }

Gauge::Gauge(const std::string& name, const std::string& help, const Labels& labels)
    : series_(&prometheus::BuildGauge().Name(name).Help(help).Register(*Registry()).Add(labels)) {}

void Gauge::Set(double value) const { series_->Set(value); }

void Gauge::Add(double amount) const { series_->Increment(amount); }

Timer::Timer(const std::string& name, const std::string& help, const Labels& labels)
    : series_(&prometheus::BuildHistogram()
                   .Name(name)
                   .Help(help)
                   .Register(*Registry())
                   .Add(labels, SecondsBuckets())) {}

void Timer::Observe(absl::Duration elapsed) const {
  series_->Observe(absl::ToDoubleSeconds(elapsed));
}

std::string Scrape() { return prometheus::TextSerializer().Serialize(Registry()->Collect()); }

absl::StatusOr<std::unique_ptr<Endpoint>> Endpoint::Listen(int port) {
  const std::string address = absl::StrCat("127.0.0.1:", port);
  try {
    auto exposer = std::make_unique<prometheus::Exposer>(address, /*num_threads=*/1);
    exposer->RegisterCollectable(Registry());
    return absl::WrapUnique(new Endpoint(std::move(exposer)));
  } catch (const std::exception&) {
    return absl::UnavailableError(absl::StrCat("cannot listen for metrics on ", address));
  }
}

Endpoint::Endpoint(std::unique_ptr<prometheus::Exposer> exposer) : exposer_(std::move(exposer)) {}

Endpoint::~Endpoint() = default;

int Endpoint::port() const { return exposer_->GetListeningPorts().front(); }

}  // namespace codelore::metrics
