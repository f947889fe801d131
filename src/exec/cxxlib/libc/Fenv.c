// Saving and restoring the floating-point environment. A program cannot look
// inside a fenv_t, so it holds just the two things that are modelled.

#include "Internal.h"
#include <fenv.h>
#include <string.h>

typedef struct {
  short Rounding, Raised;
} Saved;

static Saved load(const fenv_t *From) {
  Saved Own = {FE_TONEAREST, 0};
  if (From == FE_NOMASK_ENV)
    __irwhy_unsupported("floating-point exceptions that trap");
  if (From != FE_DFL_ENV)
    memcpy(&Own, From, sizeof Own);
  return Own;
}

int fegetenv(fenv_t *To) {
  *To = (fenv_t){};
  memcpy(To, &(Saved){(short)fegetround(), (short)fetestexcept(FE_ALL_EXCEPT)},
         sizeof(Saved));
  return 0;
}

int feholdexcept(fenv_t *To) {
  fegetenv(To);
  return feclearexcept(FE_ALL_EXCEPT);
}

int feupdateenv(const fenv_t *From) {
  fesetround(load(From).Rounding);
  return feraiseexcept(load(From).Raised);
}

int fesetenv(const fenv_t *From) {
  feclearexcept(FE_ALL_EXCEPT);
  return feupdateenv(From);
}

int fegetexceptflag(fexcept_t *To, int Which) {
  *To = fetestexcept(Which);
  return 0;
}

int fesetexceptflag(const fexcept_t *From, int Which) {
  feclearexcept(Which);
  return feraiseexcept(*From & Which);
}

int fegetexcept() { return 0; }
int fedisableexcept(int) { return 0; }
