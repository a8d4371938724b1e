// What a team server does not leave to a writer: in whose name something is stored, which model
// reads it, and whether it points at a private snapshot.
#ifndef CODELORE_SERVICES_KNOWLEDGE_SHARING_H_
#define CODELORE_SERVICES_KNOWLEDGE_SHARING_H_

#include "proto/stored/knowledge.pb.h"
#include "proto/v1/knowledge.pb.h"

namespace codelore::knowledge {

void Vet(const v1::RequestContext& context, v1::WriteOptions& options);
void Vet(const v1::RequestContext& context, stored::knowledge::Claim& claim);

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_SHARING_H_
