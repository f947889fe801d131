// What the flags of another `opt` call a pass. Its log gives only a class, or
// for the legacy pass manager a description.

#ifndef IRWHY_PIPELINE_EXTERNALNAMES_H
#define IRWHY_PIPELINE_EXTERNALNAMES_H

#include "pipeline/ExternalOpt.h"

namespace irwhy {

/// \p Pipeline is what the user wrote.
std::string nameOfClass(const ExternalOpt &Opt, StringRef Class,
                        StringRef Pipeline);

/// Those of the flags that \p Ran which have this description. There may be
/// two, as `-gvn` and `-newgvn` share one.
SmallVector<std::string> namesOfLegacyPass(const ExternalOpt &Opt,
                                           StringRef Description,
                                           StringRef Pipeline,
                                           ArrayRef<std::string> Ran);

} // namespace irwhy

#endif
