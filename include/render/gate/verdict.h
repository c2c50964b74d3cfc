/* verdict.h: a judged gate, in the formats of `check`. `out` has an arena. */
#ifndef DL_VERDICT_H
#define DL_VERDICT_H
#include "base/buf.h"
#include "gate/gate.h"

typedef void dl_gate_format(dl_buf *out, const dl_gate *gate, bool color);
dl_gate_format dl_gate_text, dl_gate_json, dl_gate_junit, dl_gate_sarif, dl_gate_github;

/* The wording that the formats share. */

/* The most findings of one standing that a format lists, for people and for programs. */
enum { DL_READABLE_FINDINGS = 20, DL_LISTED_FINDINGS = 1000 };
dl_gate_findings dl_listed_findings(dl_arena *arena, const dl_gate *gate, int64_t most);
/* "12 more kinds are not listed.", or DL_NULL. */
dl_str dl_unlisted_words(dl_arena *arena, const dl_gate *gate, dl_gate_findings listed);

/* "Failed: 3 deadlocks of 1 kind, where none is allowed." */
dl_str dl_outcome_words(dl_arena *arena, const dl_gate *gate);
/* "Read error.log (an error log, 120 lines)." */
dl_str dl_inputs_words(dl_arena *arena, const dl_gate *gate);
/* "row-order on accounts: 3 deadlocks". */
dl_str dl_finding_title(dl_arena *arena, const dl_gate_finding *finding);
/* The headline, statements, remedy and fingerprint, one to a line. */
dl_str dl_finding_details(dl_arena *arena, const dl_gate_finding *finding);
#endif
