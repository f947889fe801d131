// The data that Page.html is filled with. Its template does all the escaping.

#ifndef IRWHY_REPORT_HTML_PAGE_H
#define IRWHY_REPORT_HTML_PAGE_H

#include "report/HtmlReport.h"
#include "llvm/Support/JSON.h"

namespace irwhy::html {

using llvm::json::Array;
using llvm::json::Object;

/// \p Text in valid UTF-8, with no control characters but newlines.
std::string text(StringRef Text);
/// One of irwhy's sentences, for the template's `prose` partial, which sets
/// what is between backticks as code.
Array prose(StringRef Sentence);

Object describeFinding(const Finding &Problem, const PageContext &Context);
/// The commands that reproduce and reduce a fault, with the files they read.
Array describeCommands(const Diagnosis &Result, const PageContext &Context);

struct Banner {
  /// A class of Page.css.
  StringRef Tone;
  StringRef Badge;
  /// The first is the headline.
  std::vector<std::string> Sentences;
};

void writePage(raw_ostream &OS, const Banner &Top, Object Sections,
               const PageContext &Context);

} // namespace irwhy::html

#endif
