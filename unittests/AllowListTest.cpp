// Walks LLVM's own lists, so that a new release cannot add a feature unnoticed.

#include "ir/AllowList.h"
#include "Harness.h"
#include "ir/Annotations.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"
#include <dlfcn.h>

using namespace llvm;

namespace irwhy::test {
namespace {

/// Gives those that are not listed.
std::string unlisted(Feature Kind, ArrayRef<StringRef> Names) {
  EXPECT_GT(Names.size(), 10U);
  return join(
      make_filter_range(
          Names, [&](StringRef Each) { return !lookUpFeature(Kind, Each); }),
      " ");
}

TEST(AllowList, HasEachAttribute) {
  SmallVector<StringRef> Names;
  for (unsigned Kind = Attribute::None + 1; Kind != Attribute::EndAttrKinds;
       ++Kind)
    Names.push_back(Attribute::getNameFromAttrKind(Attribute::AttrKind(Kind)));
  EXPECT_EQ(unlisted(Feature::Attribute, Names), "");
}

TEST(AllowList, HasEachStringAttribute) {
  SmallVector<StringRef> Names = {
#define GET_ATTR_NAMES
#define ATTRIBUTE_STRBOOL(Enumerator, Name) #Name,
#define ATTRIBUTE_COMPLEXSTR(Enumerator, Name) #Name,
#include "llvm/IR/Attributes.inc"
  };
  EXPECT_EQ(unlisted(Feature::StringAttribute, Names), "");
}

TEST(AllowList, HasEachKindOfMetadataAndBundle) {
  LLVMContext Context;
  SmallVector<StringRef> Kinds, Tags;
  Context.getMDKindNames(Kinds);
  Context.getOperandBundleTags(Tags);
  EXPECT_EQ(unlisted(Feature::Metadata, Kinds), "");
  EXPECT_EQ(unlisted(Feature::OperandBundle, Tags), "");
}

TEST(AllowList, HasEachIntrinsic) {
  SmallVector<StringRef> Names;
  for (Intrinsic::ID Which = 1; Which != Intrinsic::num_intrinsics; ++Which)
    Names.push_back(Intrinsic::getBaseName(Which));
  EXPECT_EQ(unlisted(Feature::Intrinsic, Names), "");
}

TEST(AllowList, HasEachLinkage) {
  SmallVector<StringRef> Names;
  for (unsigned Kind = 0; Kind <= GlobalValue::CommonLinkage; ++Kind)
    Names.push_back(spellingOf(GlobalValue::LinkageTypes(Kind)));
  EXPECT_EQ(unlisted(Feature::Linkage, Names), "");
}

/// LLVM has no list of these, but its library has each as a string.
TEST(AllowList, HasEachLoopHint) {
  Dl_info Library;
  ASSERT_TRUE(dladdr(reinterpret_cast<void *>(&verifyModule), &Library));
  auto Bytes = MemoryBuffer::getFile(Library.dli_fname);
  ASSERT_TRUE(bool(Bytes));

  SmallVector<StringRef> Names;
  for (StringRef Each : split((*Bytes)->getBuffer(), '\0'))
    // The others are prefixes, intrinsics, and parts of messages.
    if (Each.starts_with("llvm.loop.") && !Each.ends_with(".") &&
        !Intrinsic::lookupIntrinsicID(Each) &&
        all_of(Each, [](char C) { return isLower(C) || C == '.' || C == '_'; }))
      Names.push_back(Each);
  EXPECT_EQ(unlisted(Feature::LoopHint, Names), "");
}

TEST(AllowList, WhatIsNotListedIsUnknownAndCanBeWithheld) {
  auto IR = load(R"(
    declare void @g()
    declare i32 @llvm.x86.rdpid()
    @v = global i32 0, !own !0
    define void @f() "own" "frame-pointer"="all" {
    entry:
      call void @g() ["own"(), "kcfi"(i32 1)], !own !0, !nosanitize !0
      call i32 @llvm.x86.rdpid()
      br label %loop
    loop:
      br label %loop, !llvm.loop !1
    }
    !0 = !{}
    !1 = distinct !{!1, !{!"llvm.loop.own"}, !{!"llvm.loop.unroll.disable"}}
  )");
  Module &M = IR->module();
  SmallVector<std::string> Words;
  std::vector<Annotation> All = listAnnotations(M, M);
  for (const Annotation &Each : All) {
    EXPECT_EQ(Each.How, Checking::Unknown) << Each.Word;
    Words.push_back(Each.Word);
    Each.Withhold();
  }
  EXPECT_EQ(join(Words, " "), "!own own !own \"own\" llvm.loop.own "
                              "@llvm.x86.rdpid");
  EXPECT_FALSE(verifyModule(M, &errs()));

  restoreHiddenNames(M);
  std::string Text;
  raw_string_ostream(Text) << M;
  EXPECT_FALSE(StringRef(Text).contains("own")) << Text;
  for (StringRef Kept : {"frame-pointer", "kcfi", "!nosanitize",
                         "unroll.disable", "call i32 @llvm.x86.rdpid"})
    EXPECT_TRUE(StringRef(Text).contains(Kept)) << Text;
}

} // namespace
} // namespace irwhy::test
