// The nondeterminism of one version, as SMT variables.
//
// The LangRef has two kinds. Each use of undef may see a different value, and
// that goes for values computed from it too. But all uses of one `freeze` see
// the same value:
//
//   %a = add i8 %u, %u        ; with %u undef: u1 + u2, which may be odd
//   %f = freeze i8 %u
//   %b = add i8 %f, %f        ; c + c, which is even
//
// So a value that depends on undef is a term over *samples*, u1 and u2 above.
// Each source of undef has a sequence of them. When two operands of an
// instruction use the same source, separate() renames the samples of the second
// to later ones in the sequence. Other choices, such as that of a `freeze` or
// the payload of a NaN, are one variable that is made once.
//
// Refinement says that for all choices of the target, some choices of the
// source give the same behaviour. That needs a quantifier, but a proof may use
// any choices for the source. So the source first *mirrors* the target, by
// reusing its variable for the same undef or `freeze`. Only if that fails does
// it get variables of its own, for ExistsForall.h.

#ifndef IRWHY_REFINE_SMT_CHOICES_H
#define IRWHY_REFINE_SMT_CHOICES_H

#include "refine/smt/SymScalar.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace irwhy::refine::smt {

class Choices {
public:
  /// For the target, or for a source that mirrors \p Tgt.
  explicit Choices(Context Z, const Choices *Tgt = nullptr) : Z(Z), Tgt(Tgt) {}
  /// For a source that has variables of its own.
  static Choices independent(Context Z) {
    Choices BySubject(Z);
    BySubject.Prefix = "own ";
    return BySubject;
  }

  /// The first sample of the source with this name.
  Term undef(const Twine &Name, unsigned Width);
  /// A choice that is made once. A source that mirrors takes \p Likely if the
  /// target has made none about \p Subject.
  Term choose(StringRef What, const Term &Subject, const Term &Likely);

  /// Gives each of these operands samples of its own.
  void separate(llvm::MutableArrayRef<SymValue> Operands);
  /// Gives \p Value samples that nothing in memory has.
  void separateFromStored(SymValue &Value);
  /// Turns the samples in \p Value into choices that are made once.
  void freeze(SymValue &Value);
  bool mayVary(const Term &Any) { return !usageOf(Any).empty(); }
  /// Whether other samples may give another value.
  Term varies(const Term &Any);
  /// Its value with every sample zero, which is its only value unless it
  /// varies().
  Term withUndefAsZero(const Term &Any) {
    return withSamples(Any, Z.number(8, 0));
  }
  /// Its value with each byte of each sample set to \p Byte.
  Term withSamples(const Term &Any, const Term &Byte);
  /// Implies varies(), and mentions no sample.
  Term plainlyVaries(const Term &Any);

  /// Replaces each sample that the target lacks with the target's last one from
  /// the same source.
  Term mirrorTarget(const Term &Formula) const;
  /// The variables that may differ from use to use, and those that may not.
  ArrayRef<Term> perUse() const { return PerUse; }
  ArrayRef<Term> madeOnce() const { return MadeOnce; }
  bool madeAny() const { return !Sources.empty() || !BySubject.empty(); }
  /// Too many samples were needed, and some uses share one.
  bool hasOverflowed() const { return Overflowed; }

private:
  /// How many samples of each source a term may use, sorted by source.
  using Usage = SmallVector<std::pair<unsigned, unsigned>, 2>;

  struct Source {
    std::string Name;
    unsigned Width;
    SmallVector<Term, 1> Samples = {};
  };

  Term sample(unsigned Index, unsigned Number);
  Usage usageOf(const Term &Any);
  Usage usageOf(const SymValue &Value);
  /// Moves the samples of \p Value past \p Taken, and adds them to it.
  void moveAlong(SymValue &Value, Usage &Taken);

  Context Z;
  const Choices *Tgt = nullptr;
  StringRef Prefix;
  std::vector<Source> Sources;
  llvm::StringMap<unsigned> SourceByName;
  llvm::DenseMap<unsigned, Usage> Usages;
  Usage Stored;
  llvm::StringMap<SmallVector<Term, 1>> BySubject;
  std::vector<Term> PerUse, MadeOnce;
  unsigned Moves = 0;
  bool Overflowed = false;
};

} // namespace irwhy::refine::smt

#endif
