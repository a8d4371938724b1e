#include "lib/relay/relay.h"

#include <list>
#include <map>

#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"
#include "grpcpp/impl/rpc_service_method.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/support/method_handler.h"
#include "grpcpp/support/sync_stream.h"
#include "lib/relay/relayed_call.h"
#include "lib/rpc/status.h"

namespace codelore::relay {
namespace {

namespace protobuf = google::protobuf;
using grpc::ByteBuffer;
using grpc::ServerContext;
using grpc::internal::RpcMethod;

auto ReadOnce(const ByteBuffer* request) {
  return [request](ByteBuffer* into) {
    *into = *request;
    return true;
  };
}

template <typename Stream>
auto WriteTo(Stream* stream) {
  return [stream](const ByteBuffer& response) { return stream->Write(response); };
}

// Registers its methods as generated code does, with ByteBuffer for every message.
class RelayService final : public grpc::Service {
 public:
  explicit RelayService(std::shared_ptr<const Handler> handler) : handler_(std::move(handler)) {}

  void Add(const Method* method) {
    const Route& route = routes_.emplace_back(
        Route{method, absl::StrCat("/", method->service()->full_name(), "/", method->name())});
    if (method->client_streaming()) {
      AddClientStream(route);
    } else if (method->server_streaming()) {
      AddServerStream(route);
    } else {
      AddUnary(route);
    }
  }

 private:
  grpc::Status Serve(const Route& route, ServerContext* context, Caller caller) const {
    RelayedCall call(route, *context, std::move(caller));
    return rpc::ToGrpc((*handler_)(call));
  }

  template <template <typename...> typename MethodHandler, typename Function>
  void Register(const Route& route, RpcMethod::RpcType type, Function function) {
    AddMethod(new grpc::internal::RpcServiceMethod(
        route.path.c_str(), type,
        new MethodHandler<RelayService, ByteBuffer, ByteBuffer>(function, this)));
  }

  void AddUnary(const Route& route) {
    Register<grpc::internal::RpcMethodHandler>(
        route, RpcMethod::NORMAL_RPC,
        [&route](RelayService* self, ServerContext* context, const ByteBuffer* request,
                 ByteBuffer* response) {
          *response = ToBuffer("");
          const auto keep = [response](const ByteBuffer& reply) {
            *response = reply;
            return true;
          };
          return self->Serve(route, context, {ReadOnce(request), keep});
        });
  }

  void AddServerStream(const Route& route) {
    Register<grpc::internal::ServerStreamingHandler>(
        route, RpcMethod::SERVER_STREAMING,
        [&route](RelayService* self, ServerContext* context, const ByteBuffer* request,
                 grpc::ServerWriter<ByteBuffer>* stream) {
          return self->Serve(route, context, {ReadOnce(request), WriteTo(stream)});
        });
  }

  void AddClientStream(const Route& route) {
    Register<grpc::internal::BidiStreamingHandler>(
        route, RpcMethod::BIDI_STREAMING,
        [&route](RelayService* self, ServerContext* context,
                 grpc::ServerReaderWriter<ByteBuffer, ByteBuffer>* stream) {
          const auto read = [stream](ByteBuffer* into) { return stream->Read(into); };
          return self->Serve(route, context, {read, WriteTo(stream)});
        });
  }

  const std::shared_ptr<const Handler> handler_;
  std::list<Route> routes_;
};

}  // namespace

absl::StatusOr<std::vector<const Method*>> FindMethods(const std::vector<std::string>& names) {
  const protobuf::DescriptorPool& pool = *protobuf::DescriptorPool::generated_pool();
  std::vector<const Method*> methods;
  for (const std::string& name : names) {
    if (const protobuf::ServiceDescriptor* service = pool.FindServiceByName(name)) {
      for (int i = 0; i < service->method_count(); ++i) methods.push_back(service->method(i));
      continue;
    }
    // The pool loads a file when it is asked for a service, but not for a method.
    const size_t dot = name.rfind('.');
    const protobuf::ServiceDescriptor* service = pool.FindServiceByName(name.substr(0, dot));
    const Method* method =
        service != nullptr ? service->FindMethodByName(name.substr(dot + 1)) : nullptr;
    if (method == nullptr) return absl::NotFoundError(absl::StrCat("no method or service ", name));
    methods.push_back(method);
  }
  for (const Method* method : methods) {
    if (method->client_streaming() && method->server_streaming()) {
      return absl::InvalidArgumentError(absl::StrCat(method->full_name(), " streams both ways"));
    }
  }
  return methods;
}

std::vector<std::unique_ptr<grpc::Service>> MakeServices(const std::vector<const Method*>& methods,
                                                         Handler handler) {
  const auto shared = std::make_shared<const Handler>(std::move(handler));
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::map<const protobuf::ServiceDescriptor*, RelayService*> by_descriptor;
  for (const Method* method : methods) {
    RelayService*& service = by_descriptor[method->service()];
    if (service == nullptr) {
      auto made = std::make_unique<RelayService>(shared);
      service = made.get();
      services.push_back(std::move(made));
    }
    service->Add(method);
  }
  return services;
}

v1::RequestContext ContextOf(std::string_view request) {
  using Wire = protobuf::internal::WireFormatLite;
  protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(request.data()),
                                       static_cast<int>(request.size()));
  v1::RequestContext context;
  std::string field;
  while (const uint32_t tag = input.ReadTag()) {
    // A parser merges a field that occurs twice.
    const bool read = tag == Wire::MakeTag(1, Wire::WIRETYPE_LENGTH_DELIMITED)
                          ? Wire::ReadBytes(&input, &field) && context.MergeFromString(field)
                          : Wire::SkipField(&input, tag);
    if (!read) return {};
  }
  return context;
}

}  // namespace codelore::relay
