#include "report/html/Page.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Mustache.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace irwhy::html {

static constexpr StringLiteral Template =
#include "Page.html.inc"
    ;
static constexpr StringLiteral Style =
#include "Page.css.inc"
    ;
static constexpr StringLiteral Script =
#include "Timeline.js.inc"
    ;

std::string text(StringRef Text) {
  std::string Shown = printable(Text);
  for (auto [Old, New] : zip_equal(Text, Shown))
    if (Old == '\n')
      New = Old;
  return asUTF8(Shown);
}

static Array describeInputs(const PageContext &Context) {
  constexpr size_t MaxBytes = 2 << 20;
  Array Inputs;
  for (const auto &[Name, Contents] : Context.Inputs)
    Inputs.push_back(Object{
        {"heading", text("The IR of " + Name)},
        {"text", Contents.size() <= MaxBytes
                     ? text(Contents)
                     : "It is over 2 MiB, and is left out of this page."}});
  return Inputs;
}

void writePage(raw_ostream &OS, const Banner &Top, Object Sections,
               const PageContext &Context) {
  std::string Headline = Top.Sentences.empty() ? "" : text(Top.Sentences[0]);
  Sections["title"] = "irwhy: " + Headline;
  Sections["command"] = text(shellCommand(Context.Command));
  Sections["version"] = "irwhy " IRWHY_VERSION ", LLVM " LLVM_VERSION_STRING;
  Sections["tone"] = Top.Tone;
  Sections["badge"] = Top.Badge;
  Sections["headline"] = Headline;
  Sections["sentences"] =
      Array(map_range(drop_begin(Top.Sentences, !Top.Sentences.empty()), text));
  Sections["inputs"] = describeInputs(Context);
  Sections["style"] = StringRef(Style);
  Sections["script"] = StringRef(Script);
  // So the browser runs no other script, whatever the page holds.
  Sections["scriptHash"] =
      encodeBase64(SHA256::hash(arrayRefFromStringRef(Script)));

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  mustache::MustacheContext Mustache(Memory, Saver);
  mustache::Template(Template, Mustache).render(std::move(Sections), OS);
}

} // namespace irwhy::html
