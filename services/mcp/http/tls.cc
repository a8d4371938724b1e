#include "services/mcp/http/tls.h"

#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "openssl/err.h"
#include "openssl/ssl.h"

namespace codelore::web {
namespace {

absl::Status Unusable(std::string_view what, std::string_view file) {
  const auto error = ERR_get_error();
  ERR_clear_error();
  const char* reason = ERR_reason_error_string(error);
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot use ", file, " as the TLS ", what, ": ",
      reason != nullptr ? reason : std::generic_category().message(ERR_GET_REASON(error))));
}

absl::Status Configure(SSL_CTX* context, const ServerOptions& options) {
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS);
  // OpenSSL would ask the terminal for an encrypted key's password.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_certificate_chain_file(context, options.certificate_file.c_str()) != 1) {
    return Unusable("certificate", options.certificate_file);
  }
  if (SSL_CTX_use_PrivateKey_file(context, options.key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1) {
    return Unusable("key", options.key_file);
  }
  if (options.client_ca_file.empty()) return absl::OkStatus();
  if (SSL_CTX_load_verify_file(context, options.client_ca_file.c_str()) != 1) {
    return Unusable("authorities of clients", options.client_ca_file);
  }
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  return absl::OkStatus();
}

}  // namespace

Tls::Tls(const ServerOptions& options) : options_(options), context_(nullptr, SSL_CTX_free) {}

absl::Status Tls::Refresh() {
  if (options_.certificate_file.empty() != options_.key_file.empty() ||
      (!enabled() && !options_.client_ca_file.empty())) {
    return absl::InvalidArgumentError("TLS needs both a certificate and its key");
  }
  if (!enabled()) return absl::OkStatus();
  std::vector<std::filesystem::file_time_type> versions;
  for (const auto* file :
       {&options_.certificate_file, &options_.key_file, &options_.client_ca_file}) {
    std::error_code absent;
    versions.push_back(std::filesystem::last_write_time(*file, absent));
  }
  if (std::exchange(versions_, versions) == versions) return absl::OkStatus();
  decltype(context_) context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (context == nullptr) return absl::InternalError("OpenSSL cannot start");
  absl::Status configured = Configure(context.get(), options_);
  if (configured.ok()) context_ = std::move(context);
  return configured;
}

TlsSession Tls::NewSession(int socket) {
  TlsSession session(nullptr, SSL_free);
  if (!enabled()) return session;
  if (const absl::Status status = Refresh(); !status.ok()) {
    LOG(WARNING) << status.message() << "; the former files stay in use";
  }
  session.reset(SSL_new(context_.get()));
  if (session != nullptr && SSL_set_fd(session.get(), socket) != 1) session.reset();
  if (session != nullptr) SSL_set_accept_state(session.get());
  return session;
}

}  // namespace codelore::web
