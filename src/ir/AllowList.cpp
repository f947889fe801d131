#include "ir/AllowList.h"
#include "ir/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Attributes.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace irwhy {
namespace {

struct FeatureRow {
  Feature Kind;
  Checking How;
  /// Separated by spaces. A name outranks a glob, and of two globs the first
  /// counts.
  StringLiteral Names;
};

// What is Unknown is listed only to say that it was not overlooked.
constexpr FeatureRow Features[] = {
    {Feature::Attribute, Checking::Harmless,
     "alignstack alwaysinline cold disable_sanitizer_instrumentation "
     "elementtype fn_ret_thunk_extern hot hybrid_patchable immarg inlinehint "
     "jumptable minsize nobuiltin nocf_check noduplicate noext noimplicitfloat "
     "noinline nomerge nonlazybind noprofile noredzone nosanitize_bounds "
     "nosanitize_coverage optdebug optforfuzzing optnone optsize safestack "
     "sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory "
     "sanitize_memtag sanitize_numerical_stability sanitize_realtime "
     "sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack "
     "skipprofile speculative_load_hardening ssp sspreq sspstrong strictfp "
     "uwtable"},
    {Feature::Attribute, Checking::Interpreted,
     "byref byval convergent inreg nest null_pointer_is_valid "
     "presplitcoroutine "
     "returns_twice signext sret swiftasync swiftself zeroext"},
    {Feature::Attribute, Checking::Full,
     "align nofpclass nonnull noreturn noundef nounwind range returned"},
    {Feature::Attribute, Checking::OfPointers,
     "dead_on_return dead_on_unwind initializes memory noalias readnone "
     "readonly writeonly"},
    {Feature::Attribute, Checking::OfProgress, "mustprogress willreturn"},
    {Feature::Attribute, Checking::AtOnePoint,
     "dereferenceable dereferenceable_or_null"},
    {Feature::Attribute, Checking::Partial,
     "allocalign allockind allocptr allocsize builtin captures "
     "coro_elide_safe coro_only_destroy_when_complete nocallback "
     "nocreateundeforpoison nodivergencesource nofree norecurse nosync "
     "speculatable vscale_range writable"},
    {Feature::Attribute, Checking::Unknown,
     "inalloca naked preallocated swifterror"},

    {Feature::StringAttribute, Checking::Harmless,
     "allow_direct_access_in_hot_patch_function branch-target-enforcement "
     "disable-tail-calls dontcall-error dontcall-warn frame-pointer "
     "function-inline-cost function-inline-threshold implicit-section-name "
     "indirect-tls-seg-refs inline-asm less-precise-fpmad "
     "marked_for_windows_hot_patching min-legal-vector-width no-builtin-* "
     "no-builtins no-frame-pointer-elim no-frame-pointer-elim-non-leaf "
     "no-inline-line-tables no-jump-tables no-prototype no-stack-arg-probe "
     "no-trapping-math patchable-function patchable-function-entry "
     "patchable-function-prefix prefer-vector-width probe-stack "
     "profile-sample-accurate sign-return-address sign-return-address-key "
     "split-stack stack-probe-size stack-protector-buffer-size stackrealign "
     "target-abi target-cpu target-features trap-func-name tune-cpu "
     "uniform-work-group-size use-sample-profile use-soft-float "
     "warn-stack-size wasm-export-name wasm-import-module wasm-import-name "
     "zero-call-used-regs"},
    {Feature::StringAttribute, Checking::Interpreted,
     "denormal-fp-math denormal-fp-math-f32"},
    {Feature::StringAttribute, Checking::Partial,
     "alloc-family alloc-variant-zeroed approx-func-fp-math modular-format "
     "no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math "
     "reciprocal-estimates unsafe-fp-math vector-function-abi-variant _ZGV*"},
    {Feature::StringAttribute, Checking::Unknown, "loader-replaceable"},

    {Feature::Metadata, Checking::Harmless,
     "DIAssignID alloc_token annotation associated callee_type callsite dbg "
     "exclude func_sanitize heapallocsite implicit.ref irr_loop kcfi_type "
     "make.implicit memprof nontemporal nosanitize pcsections prof "
     "section_prefix srcloc unpredictable"},
    // Each hint in `!llvm.loop` is looked up by itself.
    {Feature::Metadata, Checking::Interpreted,
     "coro.outside.frame fpmath llvm.loop"},
    {Feature::Metadata, Checking::Full, "align nonnull noundef range"},
    {Feature::Metadata, Checking::AtOnePoint,
     "dereferenceable dereferenceable_or_null"},
    {Feature::Metadata, Checking::Partial,
     "absolute_symbol alias.scope callback callees captures invariant.group "
     "invariant.load llvm.access.group llvm.mem.parallel_loop_access noalias "
     "noalias.addrspace nofree tbaa tbaa.struct type vcall_visibility"},
    {Feature::Metadata, Checking::Unknown, "llvm.preserve.access.index mmra"},

    // One that follows up holds further hints, for the loops that a pass makes.
    {Feature::LoopHint, Checking::Partial,
     "llvm.loop.parallel_accesses llvm.loop.*.followup_*"},
    {Feature::LoopHint, Checking::OfProgress, "llvm.loop.mustprogress"},
    // These let the vectorizer reorder a floating-point reduction.
    {Feature::LoopHint, Checking::Interpreted,
     "llvm.loop.vectorize.enable llvm.loop.vectorize.width"},
    {Feature::LoopHint, Checking::Harmless,
     "llvm.loop.disable_nonforced llvm.loop.distribute.enable "
     "llvm.loop.distribute.loc llvm.loop.estimated_trip_count "
     "llvm.loop.interleave.count llvm.loop.isdistributed "
     "llvm.loop.isvectorized llvm.loop.licm_versioning.disable "
     "llvm.loop.peeled.count llvm.loop.pipeline.{disable,initiationinterval} "
     "llvm.loop.unroll.{count,disable,enable,full,runtime.disable} "
     "llvm.loop.unroll_and_jam.{count,disable,enable} "
     "llvm.loop.unswitch.{injection,partial}{,.disable} "
     "llvm.loop.vectorize.{predicate,scalable}.enable llvm.licm.disable"},

    {Feature::OperandBundle, Checking::Harmless, "cfguardtarget kcfi"},
    {Feature::OperandBundle, Checking::Unknown,
     "align clang.arc.attachedcall convergencectrl deactivation-symbol deopt "
     "funclet gc-live gc-transition preallocated ptrauth"},

    {Feature::Intrinsic, Checking::Harmless,
     "llvm.dbg.{assign,declare,label,value} llvm.donothing llvm.fake.use "
     "llvm.prefetch llvm.pseudoprobe llvm.sideeffect llvm.var.annotation"},
    {Feature::Intrinsic, Checking::Interpreted,
     // Integers.
     "llvm.{abs,bitreverse,bswap,ctlz,ctpop,cttz,fshl,fshr} "
     "llvm.{s,u}{cmp,max,min} llvm.{s,u}{add,shl,sub}.sat "
     "llvm.{s,u}{add,mul,sub}.with.overflow "
     // Floating point.
     "llvm.{acos,asin,atan,atan2,cos,cosh,sin,sincos,sinh,tan,tanh} "
     "llvm.{exp,exp10,exp2,log,log10,log2,pow,powi,sqrt} "
     "llvm.{ceil,floor,nearbyint,rint,round,roundeven,trunc} "
     "llvm.{l,ll}{rint,round} llvm.{max,min}{imum,imumnum,num} "
     "llvm.{canonicalize,copysign,fabs,fma,fmuladd,frexp,ldexp,modf} "
     "llvm.arithmetic.fence llvm.fpto{s,u}i.sat llvm.get.rounding "
     "llvm.is.fpclass "
     "llvm.experimental.constrained.{fadd,fcmp,fcmps,fdiv,fma,fmul,fsub} "
     "llvm.experimental.constrained.{fpext,fptrunc,fpto[su]i,[su]itofp} "
     // Vectors.
     "llvm.experimental.cttz.elts llvm.experimental.vector.extract.last.active "
     "llvm.get.active.lane.mask llvm.stepvector "
     "llvm.masked.{compressstore,expandload,gather,load,scatter,store} "
     "llvm.vector.{,de}interleave{2,3,4} llvm.vector.{extract,insert,reverse} "
     "llvm.vector.reduce.{add,and,fadd,fmul,mul,or,xor} "
     "llvm.vector.reduce.{f,s,u}{max,min} llvm.vector.reduce.f{max,min}imum "
     // Memory, control and hints.
     "llvm.mem{cpy,set}{,.inline} llvm.memmove "
     "llvm.experimental.memset.pattern llvm.experimental.noalias.scope.decl "
     "llvm.{launder,strip}.invariant.group llvm.invariant.end "
     "llvm.load.relative llvm.ptrmask llvm.stack{restore,save} "
     "llvm.threadlocal.address llvm.va_{copy,end,start} "
     "llvm.{debug,ubsan,}trap llvm.eh.typeid.for llvm.clear_cache "
     "llvm.{,ptr.}annotation llvm.expect{,.with.probability} llvm.is.constant "
     "llvm.objectsize llvm.allow.{runtime,ubsan}.check "
     // Those of exec/Coroutines.cpp.
     "llvm.coro.{align,alloc,begin,destroy,done,end,free,id,is_in_ramp,noop} "
     "llvm.coro.{promise,resume,save,size,subfn.addr,suspend} "
     "llvm.coro.await.suspend.{bool,handle,void} "
     // Those of exec/semantics/x86/.
     "llvm.x86.*.{bextr,bzhi.,pdep.,pext.,packss,packus}* "
     "llvm.x86.*.ps{ll,rl,ra}{,i,v}.* llvm.x86.*.ph{add,sub}.* "
     "llvm.x86.*.pmadd{.ub.sw,ubs.w,.wd,w.d}* "
     "llvm.x86.*.pmul{h.w,hu.w,.hr.sw}* "
     "llvm.x86.*.{pavg.,psign.,psad.bw,pshuf.b,pblendvb,pmovmskb,movmsk.}* "
     "llvm.x86.{addcarry,subborrow,vcvtps2ph}.* llvm.x86.pclmulqdq* "
     "llvm.x86.{aesni,fma}.* llvm.x86.sse4{1,2}.* llvm.x86.sse3.{add,h,ldu}* "
     "llvm.x86.sse{,2}.{cmp.,comi,ucomi,max.,min.,rcp.,rsqrt.,maskmov.}* "
     "llvm.x86.sse.cvt{,t}ss2si* llvm.x86.sse2.cvt* "
     "llvm.x86.avx.{add,blendv,cmp,cvt,dp,h,ldu,ma,min,ptest,r,vperm,vtest}* "
     "llvm.x86.avx2.{gather.,mask,mpsadbw,perm}*"},
    {Feature::Intrinsic, Checking::Full,
     "llvm.assume llvm.lifetime.{end,start}"},
    {Feature::Intrinsic, Checking::Partial, "llvm.invariant.start"},
    {Feature::Intrinsic, Checking::Unknown,
     // Families.
     "llvm.{asan,call.preallocated,coro,eh,hwasan,instrprof,matrix,objc}.* "
     "llvm.{preserve,ptrauth,seh,vp,xray}.* llvm.allow.sanitize.* "
     "llvm.experimental.{constrained,convergence,gc,vector.histogram,vp}.* "
     "llvm.{get,reset,set}.fp{env,mode} llvm.{s,u}{div,mul}.fix{,.sat} "
     "llvm.mem{cpy,move,set}.element.unordered.atomic "
     "llvm.{,test.}{set,start}.loop.iterations llvm.loop.decrement{,.reg} "
     "llvm.loop.dependence.{raw,war}.mask llvm.vector.{,de}interleave[5-8] "
     "llvm.vector.partial.reduce.{,f}add llvm.vector.splice.{left,right} "
     "llvm.{,public.}type.test llvm.type.checked.load{,.relative} "
     "llvm.gc{read,root,write} llvm.local{address,escape,recover} "
     "llvm.{adjust,init}.trampoline llvm.convert.{from,to}.fp16 "
     "llvm.read{cycle,steady}counter llvm.{read,read_volatile,write}_register "
     "llvm.stack{address,guard,protector} "
     "llvm.{addressofreturn,frame,return}address "
     // Single ones.
     "llvm.alloc.token.id llvm.callbr.landingpad llvm.clmul "
     "llvm.codeview.annotation llvm.experimental.deoptimize "
     "llvm.experimental.get.vector.length llvm.experimental.guard "
     "llvm.experimental.patchpoint{,.void} llvm.experimental.stackmap "
     "llvm.experimental.vector.{compress,match} "
     "llvm.experimental.widenable.condition llvm.fptrunc.round "
     "llvm.get.dynamic.area.offset llvm.icall.branch.funnel llvm.pcmarker "
     "llvm.protected.field.ptr llvm.reloc.none llvm.set.rounding "
     "llvm.sincospi llvm.sponentry llvm.ssa.copy llvm.swift.async.context.addr "
     "llvm.thread.pointer llvm.vscale "
     // Targets.
     "llvm.{aarch64,amdgcn,arm,bpf,dx,hexagon,loongarch,mips,nvvm,ppc,r600}.* "
     "llvm.{riscv,s390,spv,ve,wasm,x86,xcore}.*"},

    // A run uses the definition that the module has.
    {Feature::Linkage, Checking::Interpreted,
     "appending common extern_weak external internal linkonce linkonce_odr "
     "private weak weak_odr"},
    // It says that the real definition does the same as this copy.
    {Feature::Linkage, Checking::Partial, "available_externally"},
};

class FeatureIndex {
public:
  explicit FeatureIndex(Feature Kind) {
    constexpr size_t MaxAlternatives = 64;
    for (const FeatureRow &Row : Features)
      for (StringRef Name : split(Row.Kind == Kind ? Row.Names : "", ' '))
        if (Name.find_first_of("*{[") != StringRef::npos)
          Globs.emplace_back(
              cantFail(GlobPattern::create(Name, MaxAlternatives)), Row.How);
        else if (!Name.empty())
          Known[Name] = Row.How;
  }

  std::optional<Checking> lookUp(StringRef Name) const {
    if (auto Found = Known.find(Name); Found != Known.end())
      return Found->second;
    for (const auto &[Glob, How] : Globs)
      if (Glob.match(Name))
        return How;
    return std::nullopt;
  }

private:
  StringMap<Checking> Known;
  std::vector<std::pair<GlobPattern, Checking>> Globs;
};

} // namespace

std::optional<Checking> lookUpFeature(Feature Kind, StringRef Name) {
  static const std::vector<FeatureIndex> ByKind = [] {
    std::vector<FeatureIndex> All;
    for (unsigned Each = 0; Each <= to_underlying(Feature::Linkage); ++Each)
      All.emplace_back(Feature(Each));
    return All;
  }();
  return ByKind[to_underlying(Kind)].lookUp(Name);
}

Checking classify(Attribute Attr) {
  if (!Attr.isStringAttribute())
    return classify(Feature::Attribute, spellingOf(Attr));
  if (Attr.getValueAsString() == OpaqueAttribute)
    return Checking::Unknown;
  Checking How = classify(Feature::StringAttribute, spellingOf(Attr));
  // Older releases of clang spell out each such flag, on or off.
  return How == Checking::Partial && Attr.getValueAsString() == "false"
             ? Checking::Harmless
             : How;
}

StringRef spellingOf(Attribute Attr) {
  return Attr.isStringAttribute()
             ? Attr.getKindAsString()
             : Attribute::getNameFromAttrKind(Attr.getKindAsEnum());
}

StringRef spellingOf(GlobalValue::LinkageTypes Linkage) {
  switch (Linkage) {
  case GlobalValue::ExternalLinkage:
    return "external";
  case GlobalValue::AvailableExternallyLinkage:
    return "available_externally";
  case GlobalValue::LinkOnceAnyLinkage:
    return "linkonce";
  case GlobalValue::LinkOnceODRLinkage:
    return "linkonce_odr";
  case GlobalValue::WeakAnyLinkage:
    return "weak";
  case GlobalValue::WeakODRLinkage:
    return "weak_odr";
  case GlobalValue::AppendingLinkage:
    return "appending";
  case GlobalValue::InternalLinkage:
    return "internal";
  case GlobalValue::PrivateLinkage:
    return "private";
  case GlobalValue::ExternalWeakLinkage:
    return "extern_weak";
  case GlobalValue::CommonLinkage:
    return "common";
  }
  llvm_unreachable("unknown linkage");
}

} // namespace irwhy
