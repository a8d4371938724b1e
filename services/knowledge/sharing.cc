#include "services/knowledge/sharing.h"

#include "lib/privacy/privacy.h"
#include "lib/privacy/team.h"
#include "lib/rpc/rights.h"

namespace codelore::knowledge {
namespace {

// Takes a Provenance or a Claim.
void VetOrigin(const v1::RequestContext& context, auto& origin) {
  if (origin.author().empty() || !rpc::CheckAccess(context, v1::ACCESS_ADMIN).ok()) {
    origin.set_author(context.rights().principal());
  }
  // Not all who read the team's knowledge may read the repository that it was written in.
  if (privacy::IsPrivate(origin.snapshot()) || context.repository() == privacy::kTeam) {
    origin.clear_snapshot();
    origin.clear_commit();
  }
}

}  // namespace

void Vet(const v1::RequestContext& context, v1::WriteOptions& options) {
  VetOrigin(context, *options.mutable_provenance());
  options.clear_model();
}

void Vet(const v1::RequestContext& context, stored::knowledge::Claim& claim) {
  VetOrigin(context, claim);
}

}  // namespace codelore::knowledge
