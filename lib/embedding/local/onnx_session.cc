#include "lib/embedding/local/onnx_session.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "lib/encoding/utf8.h"
#include "lib/loading/shared_library.h"
#include "lib/status/macros.h"
#include "onnxruntime/core/session/onnxruntime_c_api.h"

namespace codelore::embedding {
namespace {

class OnnxLibrary : SharedLibrary {
 public:
  OnnxLibrary() : SharedLibrary("libonnxruntime.so.1") {}

  // Null if the library is missing.
  decltype(&OrtGetApiBase) get_api_base =
      reinterpret_cast<decltype(get_api_base)>(Find("OrtGetApiBase"));
};

struct Runtime {
  absl::Status Check(OrtStatus* status) const {
    if (status == nullptr) return absl::OkStatus();
    const std::string message = ToValidUtf8(api->GetErrorMessage(status));
    api->ReleaseStatus(status);
    return absl::FailedPreconditionError("ONNX Runtime says: " +
                                         message.substr(0, message.find('\n')));
  }

  const OrtApi* api = nullptr;
  OrtEnv* environment = nullptr;
  OrtAllocator* allocator = nullptr;
};

absl::StatusOr<Runtime> LoadRuntime() {
  const OnnxLibrary library;
  if (library.get_api_base == nullptr) {
    return absl::FailedPreconditionError("cannot load libonnxruntime.so.1; install Codelore again");
  }
  Runtime runtime = {library.get_api_base()->GetApi(ORT_API_VERSION)};
  if (runtime.api == nullptr) return absl::FailedPreconditionError("ONNX Runtime is too old");
  const OrtApi& api = *runtime.api;
  RETURN_IF_ERROR(
      runtime.Check(api.CreateEnv(ORT_LOGGING_LEVEL_FATAL, "codelore", &runtime.environment)));
  RETURN_IF_ERROR(runtime.Check(api.DisableTelemetryEvents(runtime.environment)));
  RETURN_IF_ERROR(runtime.Check(api.GetAllocatorWithDefaultOptions(&runtime.allocator)));
  return runtime;
}

const absl::StatusOr<Runtime>& TheRuntime() {
  static const auto& runtime = *new absl::StatusOr<Runtime>(LoadRuntime());
  return runtime;
}

absl::StatusOr<std::string> NameOf(decltype(OrtApi::SessionGetInputName) get,
                                   const OrtSession* session, size_t index) {
  const Runtime& runtime = *TheRuntime();
  char* text = nullptr;
  RETURN_IF_ERROR(runtime.Check(get(session, index, runtime.allocator, &text)));
  std::string name = text;
  runtime.allocator->Free(runtime.allocator, text);
  return name;
}

absl::Status FillInput(std::string_view name, std::span<const int64_t> ids, size_t second_start,
                       std::span<int64_t> values) {
  if (name == "input_ids") {
    std::ranges::copy(ids, values.begin());
  } else if (name == "attention_mask") {
    std::ranges::fill(values, 1);
  } else if (name == "token_type_ids") {
    for (size_t i = 0; i < values.size(); ++i) values[i] = i < second_start ? 0 : 1;
  } else if (name == "position_ids") {
    std::iota(values.begin(), values.end(), 0);
  } else {
    return absl::FailedPreconditionError("it has an unknown input, " + ToValidUtf8(name));
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> ToTensor(OrtValue* value) {
  const Runtime& runtime = *TheRuntime();
  const OrtApi& api = *runtime.api;
  OrtTensorTypeAndShapeInfo* info = nullptr;
  RETURN_IF_ERROR(runtime.Check(api.GetTensorTypeAndShape(value, &info)));
  const absl::Cleanup release = [&] { api.ReleaseTensorTypeAndShapeInfo(info); };
  ONNXTensorElementDataType type = {};
  size_t rank = 0;
  size_t count = 0;
  RETURN_IF_ERROR(runtime.Check(api.GetTensorElementType(info, &type)));
  RETURN_IF_ERROR(runtime.Check(api.GetDimensionsCount(info, &rank)));
  RETURN_IF_ERROR(runtime.Check(api.GetTensorShapeElementCount(info, &count)));
  if (type != ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT || rank == 0 || count == 0) {
    return absl::FailedPreconditionError("its output is not an array of 32-bit floats");
  }
  std::vector<int64_t> shape(rank);
  void* data = nullptr;
  RETURN_IF_ERROR(runtime.Check(api.GetDimensions(info, shape.data(), rank)));
  RETURN_IF_ERROR(runtime.Check(api.GetTensorMutableData(value, &data)));
  const auto* floats = static_cast<const float*>(data);
  return Tensor{static_cast<int64_t>(count) / shape.back(), shape.back(), {floats, floats + count}};
}

}  // namespace

absl::StatusOr<OnnxSession> OnnxSession::Create(std::string_view model) {
  RETURN_IF_ERROR(TheRuntime().status());
  const Runtime& runtime = *TheRuntime();
  const OrtApi& api = *runtime.api;
  OrtSessionOptions* options = nullptr;
  RETURN_IF_ERROR(runtime.Check(api.CreateSessionOptions(&options)));
  const absl::Cleanup release = [&] { api.ReleaseSessionOptions(options); };
  RETURN_IF_ERROR(runtime.Check(api.SetIntraOpNumThreads(options, 1)));
  // The arena would keep its peak for ever, and a pattern for each length of text.
  RETURN_IF_ERROR(runtime.Check(api.DisableCpuMemArena(options)));
  RETURN_IF_ERROR(runtime.Check(api.DisableMemPattern(options)));

  OrtSession* created = nullptr;
  RETURN_IF_ERROR(runtime.Check(api.CreateSessionFromArray(runtime.environment, model.data(),
                                                           model.size(), options, &created)));
  OnnxSession session;
  session.session_.reset(created, api.ReleaseSession);
  size_t count = 0;
  RETURN_IF_ERROR(runtime.Check(api.SessionGetInputCount(created, &count)));
  for (size_t i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(session.inputs_.emplace_back(), NameOf(api.SessionGetInputName, created, i));
  }
  RETURN_IF_ERROR(runtime.Check(api.SessionGetOutputCount(created, &count)));
  for (size_t i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(std::string name, NameOf(api.SessionGetOutputName, created, i));
    if (i == 0 || name == "sentence_embedding") session.output_ = std::move(name);
  }
  return session;
}

absl::StatusOr<Tensor> OnnxSession::Run(std::span<const int64_t> ids, size_t second_start) const {
  const Runtime& runtime = *TheRuntime();
  const OrtApi& api = *runtime.api;
  std::vector<const char*> names;
  std::vector<OrtValue*> inputs;
  OrtValue* output = nullptr;
  const absl::Cleanup release = [&] {
    for (OrtValue* input : inputs) api.ReleaseValue(input);
    api.ReleaseValue(output);
  };
  const std::array<int64_t, 2> shape = {1, std::ssize(ids)};
  for (const std::string& name : inputs_) {
    names.push_back(name.c_str());
    RETURN_IF_ERROR(runtime.Check(
        api.CreateTensorAsOrtValue(runtime.allocator, shape.data(), shape.size(),
                                   ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, &inputs.emplace_back())));
    void* data = nullptr;
    RETURN_IF_ERROR(runtime.Check(api.GetTensorMutableData(inputs.back(), &data)));
    RETURN_IF_ERROR(FillInput(name, ids, second_start, {static_cast<int64_t*>(data), ids.size()}));
  }
  const char* output_name = output_.c_str();
  RETURN_IF_ERROR(runtime.Check(api.Run(session_.get(), nullptr, names.data(), inputs.data(),
                                        inputs.size(), &output_name, 1, &output)));
  return ToTensor(output);
}

}  // namespace codelore::embedding
