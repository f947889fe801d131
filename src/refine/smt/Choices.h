// The choices that one version leaves open, as variables.
//
// A value that is undef is a term over *samples*. Each source of undef has a
// row of them, and where two uses of one source meet, the second moves along
// that row. So `add %x, %x` reads two samples. Other choices, such as that of a
// `freeze`, are made once.
//
// The later version may choose as it likes, and the earlier one must find an
// answer. Any answer will do for a proof, so it first tries to choose as the
// later one did in a like place.

#ifndef IRWHY_REFINE_SMT_CHOICES_H
#define IRWHY_REFINE_SMT_CHOICES_H

#include "refine/smt/SymScalar.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace irwhy::refine::smt {

class Choices {
public:
  /// For the later version, or for an earlier one that imitates \p Tgt.
  explicit Choices(Context Z, const Choices *Tgt = nullptr) : Z(Z), Tgt(Tgt) {}
  /// For an earlier version that has variables of its own.
  static Choices independent(Context Z) {
    Choices BySubject(Z);
    BySubject.Prefix = "own ";
    return BySubject;
  }

  /// The first sample of the source with this name.
  Term undef(const Twine &Name, unsigned Width);
  /// A choice that is made once. An imitator takes \p Likely if the later
  /// version has made none about \p Subject.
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
  /// Its value where that does not vary.
  Term withUndefAsZero(const Term &Any) { return withSamples(Any, 0); }

  /// Has the samples that the later version lacks stand for its last one.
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
  Term withSamples(const Term &Any, int64_t Pattern);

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
