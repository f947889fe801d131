// Findings as bytes, in which they pass from a child to its parent. The form
// may change, so it is not for files.

#ifndef IRWHY_FINDING_ENCODE_H
#define IRWHY_FINDING_ENCODE_H

#include "finding/Finding.h"

namespace irwhy {

std::string encodeFindings(std::vector<Finding> Findings);
std::vector<Finding> decodeFindings(StringRef Bytes);

} // namespace irwhy

#endif
