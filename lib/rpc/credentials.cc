#include "lib/rpc/credentials.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <span>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "grpc/credentials.h"
#include "grpcpp/security/credentials.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/security/tls_certificate_provider.h"
#include "grpcpp/security/tls_credentials_options.h"
#include "lib/rpc/channel.h"
#include "lib/status/macros.h"
#include "openssl/crypto.h"
#include "openssl/err.h"
#include "openssl/pem.h"
#include "openssl/x509.h"

namespace codelore::rpc {
namespace {

namespace experimental = grpc::experimental;

constexpr int kRereadSeconds = 5;

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

template <typename Object>
absl::StatusOr<Owned<Object>> ReadPem(const std::string& path, std::string_view what,
                                      Object* (*read)(FILE*, Object**, pem_password_cb*, void*),
                                      void (*release)(Object*)) {
  FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot read the ", what, " ", path, ": ", std::strerror(errno)));
  }
  const auto no_password = [](char*, int, int, void*) { return -1; };
  Owned<Object> object(read(file, nullptr, no_password, nullptr), release);
  std::fclose(file);
  if (object != nullptr) return object;
  ERR_clear_error();
  return absl::FailedPreconditionError(absl::StrCat(path, " holds no ", what, " in PEM form"));
}

// gRPC would accept files that cannot work, and then fail each handshake without a word.
absl::Status Check(const TlsFiles& tls) {
  if (!tls.authority.empty()) {
    RETURN_IF_ERROR(ReadPem(tls.authority, "certificate", PEM_read_X509, X509_free).status());
  }
  if (tls.certificate.empty() && tls.key.empty()) return absl::OkStatus();
  if (tls.certificate.empty() || tls.key.empty()) {
    return absl::FailedPreconditionError("a TLS certificate and its key must be given together");
  }
  ASSIGN_OR_RETURN(const auto certificate,
                   ReadPem(tls.certificate, "certificate", PEM_read_X509, X509_free));
  ASSIGN_OR_RETURN(const auto key,
                   ReadPem(tls.key, "unencrypted private key", PEM_read_PrivateKey, EVP_PKEY_free));
  if (X509_check_private_key(certificate.get(), key.get()) == 1) return absl::OkStatus();
  ERR_clear_error();
  return absl::FailedPreconditionError(
      absl::StrCat(tls.key, " is not the key of the certificate ", tls.certificate));
}

std::shared_ptr<experimental::CertificateProviderInterface> Identity(const TlsFiles& tls) {
  return std::make_shared<experimental::FileWatcherCertificateProvider>(tls.key, tls.certificate,
                                                                        kRereadSeconds);
}

void TrustAuthority(const TlsFiles& tls, experimental::TlsCredentialsOptions& options) {
  options.set_root_certificate_provider(
      std::make_shared<experimental::FileWatcherCertificateProvider>(tls.authority,
                                                                     kRereadSeconds));
}

std::string_view TextOf(const grpc_slice& slice) {
  return {reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)), GRPC_SLICE_LENGTH(slice)};
}

bool Admits(std::string_view secret, std::span<const grpc_metadata> metadata) {
  for (const grpc_metadata& entry : metadata) {
    const std::string_view key = TextOf(entry.key);
    const std::string_view value = TextOf(entry.value);
    if (key == ":path" && value.starts_with("/grpc.health.v1.Health/")) return true;
    if (key == kSecretKey && value.size() == secret.size() &&
        CRYPTO_memcmp(value.data(), secret.data(), secret.size()) == 0) {
      return true;
    }
  }
  return false;
}

// Through gRPC's C interface, since that of C++ checks metadata only on TLS connections.
class GuardedCredentials final : public grpc::ServerCredentials {
 public:
  GuardedCredentials(grpc_server_credentials* credentials, const std::string& secret)
      : ServerCredentials(credentials) {
    if (secret.empty()) return;
    const auto process = [](void* state, grpc_auth_context*, const grpc_metadata* metadata,
                            size_t count, grpc_process_auth_metadata_done_cb done, void* call) {
      if (Admits(*static_cast<const std::string*>(state), {metadata, count})) {
        done(call, nullptr, 0, nullptr, 0, GRPC_STATUS_OK, nullptr);
      } else {
        done(call, nullptr, 0, nullptr, 0, GRPC_STATUS_UNAUTHENTICATED, kNoSecret);
      }
    };
    grpc_server_credentials_set_auth_metadata_processor(
        credentials, {.process = process,
                      .destroy = [](void* state) { delete static_cast<std::string*>(state); },
                      .state = new std::string(secret)});
  }
};

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> MakeServerCredentials(
    const std::optional<TlsFiles>& tls, const std::string& secret) {
  if (!tls.has_value()) {
    return std::make_shared<GuardedCredentials>(grpc_insecure_server_credentials_create(), secret);
  }
  if (tls->certificate.empty()) return absl::FailedPreconditionError("TLS needs a certificate");
  RETURN_IF_ERROR(Check(*tls));
  ASSIGN_OR_RETURN(auto options, experimental::TlsServerCredentialsOptions::Create(Identity(*tls)));
  if (!tls->authority.empty()) {
    TrustAuthority(*tls, options);
    options.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return std::make_shared<GuardedCredentials>(
      grpc_tls_server_credentials_create(options.c_credentials_options()), secret);
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> MakeChannelCredentials(
    const std::optional<TlsFiles>& tls) {
  if (!tls.has_value()) return grpc::InsecureChannelCredentials();
  RETURN_IF_ERROR(Check(*tls));
  experimental::TlsChannelCredentialsOptions options;
  if (!tls->certificate.empty()) options.set_identity_certificate_provider(Identity(*tls));
  if (!tls->authority.empty()) TrustAuthority(*tls, options);
  return experimental::TlsCredentials(options);
}

}  // namespace codelore::rpc
