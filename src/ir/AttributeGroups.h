// LLVM's parser drops an attribute group that is used and never defined, and
// says nothing. That happens when a function is cut out of a larger file.

#ifndef IRWHY_IR_ATTRIBUTEGROUPS_H
#define IRWHY_IR_ATTRIBUTEGROUPS_H

#include "finding/Finding.h"

namespace irwhy {

/// A warning at the first use of such a group in \p Text, which names them all.
/// \p Text has been parsed, and is that of the file \p Name.
std::optional<Finding> findUndefinedAttributeGroups(StringRef Text,
                                                    StringRef Name);

} // namespace irwhy

#endif
