// What one end of a TLS connection is made from.
#ifndef CODELORE_LIB_RPC_TLS_H_
#define CODELORE_LIB_RPC_TLS_H_

#include <string>

namespace codelore::rpc {

// Paths of PEM files. gRPC reads them again every few seconds, so renewing needs no restart.
struct TlsFiles {
  // A server needs both. A client has them for mutual TLS.
  std::string certificate;
  std::string key;
  // Who signs the other end. A server that has it requires a certificate of each client. A client
  // without it trusts the system's authorities.
  std::string authority;
};

}  // namespace codelore::rpc

#endif  // CODELORE_LIB_RPC_TLS_H_
