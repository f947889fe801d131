#include "report/html/Page.h"
#include "support/Text.h"
#include "llvm/ADT/Sequence.h"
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

/// The next backtick that is not in double quotes. Those in quotes belong to a
/// name or to a program's output, and must be shown.
static size_t findBacktick(StringRef Text, size_t From) {
  bool IsQuoted = false;
  for (size_t At = From; At < Text.size(); ++At)
    if (Text[At] == '"')
      IsQuoted = !IsQuoted;
    else if (IsQuoted && Text[At] == '\\')
      ++At;
    else if (!IsQuoted && Text[At] == '`')
      return At;
  return StringRef::npos;
}

Array prose(StringRef Sentence) {
  Array Parts;
  for (size_t Open, Close;
       (Open = findBacktick(Sentence, 0)) != StringRef::npos &&
       (Close = findBacktick(Sentence, Open + 1)) != StringRef::npos;
       Sentence = Sentence.drop_front(Close + 1))
    Parts.push_back(Object{{"plain", text(Sentence.take_front(Open))},
                           {"code", text(Sentence.slice(Open + 1, Close))}});
  Parts.push_back(Object{{"plain", text(Sentence)}, {"code", nullptr}});
  return Parts;
}

static Array describeInputs(const PageContext &Context) {
  constexpr size_t MaxBytes = 2 << 20;
  Array Inputs;
  for (const auto &[Name, Contents] : Context.Inputs) {
    StringRef Shown =
        Contents.size() <= MaxBytes
            ? StringRef(Contents).rtrim()
            : "It is over 2 MiB, so its listing is left out of this page.";
    std::string Numbers;
    if (Contents.size() <= MaxBytes)
      for (size_t Line : seq_inclusive<size_t>(1, Shown.count('\n') + 1))
        Numbers += utostr(Line) + '\n';
    Inputs.push_back(Object{{"heading", text("The IR of " + Name)},
                            {"numbers", std::move(Numbers)},
                            {"text", text(Shown)}});
  }
  return Inputs;
}

/// If the headline starts with the badge's word, as "inconclusive, because ..."
/// does, the badge stands for that word.
static StringRef afterBadge(StringRef Headline, StringRef Badge) {
  StringRef Rest = Headline;
  return Rest.consume_front(Badge) && (Rest.empty() || !isAlnum(Rest.front()))
             ? Rest.ltrim(",:. ")
             : Headline;
}

void writePage(raw_ostream &OS, const Banner &Top, Object Sections,
               const PageContext &Context) {
  ArrayRef<std::string> Sentences = Top.Sentences;
  StringRef Headline =
      Sentences.empty() ? StringRef() : StringRef(Sentences.consume_front());
  Sections["title"] = "irwhy: " + text(Headline);
  Sections["command"] = text(shellCommand(Context.Command));
  Sections["version"] = "irwhy " IRWHY_VERSION ", LLVM " LLVM_VERSION_STRING;
  Sections["tone"] = Top.Tone;
  Sections["badge"] = Top.Badge;
  Sections["headline"] = prose(afterBadge(Headline, Top.Badge));
  Sections["sentences"] = Array(map_range(Sentences, [](StringRef Each) {
    return json::Value(Object{{"sentence", prose(Each)}});
  }));
  Sections["inputs"] = describeInputs(Context);
  Sections["style"] = StringRef(Style);
  Sections["script"] = StringRef(Script);
  // With this hash, the browser runs no other script, whatever the page holds.
  Sections["scriptHash"] =
      encodeBase64(SHA256::hash(arrayRefFromStringRef(Script)));

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  mustache::MustacheContext Mustache(Memory, Saver);
  mustache::Template Page(Template, Mustache);
  Page.registerPartial("prose",
                       "{{plain}}{{#code}}<code>{{.}}</code>{{/code}}");
  Page.render(std::move(Sections), OS);
}

} // namespace irwhy::html
