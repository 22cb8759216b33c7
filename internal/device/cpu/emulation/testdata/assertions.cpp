// An assertion's text is the user's, so it tests how a message carries any text.
#include "checks.h"

#define TEN(text) text text text text text text text text text text

KERNEL(Quotes, 1) { ascendc_assert("100%s \\ 算子"[0] == 0); }
KERNEL(Long, 1) { emu::assertion_failed(emu::Site::here(), "\"" TEN(TEN(TEN("0123456789")))); }
