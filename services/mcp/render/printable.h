// Keeps a repository's text from acting on a terminal or breaking a protocol.
#ifndef CODELORE_SERVICES_MCP_RENDER_PRINTABLE_H_
#define CODELORE_SERVICES_MCP_RENDER_PRINTABLE_H_

#include <string>

namespace codelore::mcp {

// Valid UTF-8 whose only control characters are tab and newline. The other ASCII ones become their
// pictures (U+2400 on); what else is wrong becomes U+FFFD.
std::string Printable(std::string text);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_PRINTABLE_H_
