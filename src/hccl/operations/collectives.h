#pragma once

#include "hccl/operations/buffer.h"
#include "hccl/operations/submission.h"

// Each collective in terms of the engine's. `call` shows every argument on which the ranks must agree, unless `terms`
// is there to hold them.
namespace foothill::hccl {

Submission barrier(const Target& target, const Call& call, const std::string& terms);
Submission allReduce(const Target& target, const Call& call, const std::string& terms, const Buffer& from,
                     const Buffer& to, const ElementType& type, const Combine& combine);
Submission reduce(const Target& target, const Call& call, const Buffer& from, const Buffer& to, const ElementType& type,
                  const Combine& combine, int root);
Submission reduceScatter(const Target& target, const Call& call, const std::string& terms, const Buffer& from,
                         const Buffer& to, const ElementType& type, const Combine& combine);
Submission broadcast(const Target& target, const Call& call, const Buffer& buffer, int root);
Submission scatter(const Target& target, const Call& call, const Buffer& from, const Buffer& to, int root);
Submission allGather(const Target& target, const Call& call, const std::string& terms, const Buffer& from,
                     const Buffer& to);
// The sizes of the parts are compared between each two ranks.
Submission allToAll(const Target& target, const Call& call, const std::string& terms, const Buffer& from,
                    const Buffer& to);

}  // namespace foothill::hccl
