// The data that Page.html is filled with. Its template does all the escaping.

#ifndef IRWHY_REPORT_HTML_PAGE_H
#define IRWHY_REPORT_HTML_PAGE_H

#include "report/HtmlReport.h"
#include "llvm/Support/JSON.h"

namespace irwhy::html {

using llvm::json::Array;
using llvm::json::Object;

/// As a terminal would show it, a line for each line, and in UTF-8.
std::string text(StringRef Text);

Object describeFinding(const Finding &Problem, const PageContext &Context);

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
