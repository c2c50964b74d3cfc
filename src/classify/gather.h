/* gather.h: the facts and traits of a finding. Values come from decoded keys and statements only,
 * which redaction has already been through. */
#ifndef DL_GATHER_H
#define DL_GATHER_H
#include "facts.h"
#include "rules.h"

dl_facts dl_gather_facts(const dl_cycle *cycle, const dl_finding *finding);
unsigned dl_gather_traits(const dl_cycle *cycle, const dl_finding *finding);
/* Turns the facts that are about one member to this one. */
void dl_turn_to(const dl_cycle *cycle, const dl_party *party, dl_facts *facts);
#endif
