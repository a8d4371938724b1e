// The wording that all answers about code share.
#ifndef CODELORE_SERVICES_MCP_RENDER_CODE_PHRASES_H_
#define CODELORE_SERVICES_MCP_RENDER_CODE_PHRASES_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "proto/v1/graph.pb.h"
#include "services/mcp/render/answer.h"

namespace codelore::mcp {

// "1 caller", "2 callers".
std::string Count(size_t count, std::string_view noun);

// "src/app.py:12", or "package" for one.
std::string Place(const v1::Node& node);

// "src/app.py:12 Session.get". A file has only its place.
std::string PlaceAndName(const v1::Node& node);

// "src/app.py:12-30 def Session.get(self, url)". It needs the node's details.
std::string Headline(const v1::Node& node);

// "complexity 4, callers 2, callees 7, importers 9", without those that its kind cannot have.
std::string Figures(const v1::Node& node);

// Says which words of a query were not found, or were read as others.
void AddCorrections(const google::protobuf::Map<std::string, std::string>& corrections,
                    Answer& answer);

// Says that `asked` names nothing, or lists its namesakes for the caller to choose from.
void AddFailedLookup(std::string_view asked, const v1::Lookup& lookup, Answer& answer);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_CODE_PHRASES_H_
