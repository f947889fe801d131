; C's `a < b ? a : b`, where NaN is ruled out but the sign of zero still matters.
target triple = "aarch64-unknown-linux-gnu"

define double @smaller(double %a, double %b) {
  %less = fcmp nnan olt double %a, %b
  %least = select i1 %less, double %a, double %b
  ret double %least
}
