#include "properties/lineage.h"

void lepida_lineage_move(LepidaRecord *record, LepidaRecord *parent) {
  LepidaLineage *own = &record->lineage;
  if (own->parent) {
    *(own->previous ? &own->previous->lineage.next : &own->parent->lineage.first_child) = own->next;
    if (own->next) {
      own->next->lineage.previous = own->previous;
    }
  }
  *own = (LepidaLineage){.parent = parent, .first_child = own->first_child};
  if (parent) {
    own->next = parent->lineage.first_child;
    parent->lineage.first_child = record;
    if (own->next) {
      own->next->lineage.previous = record;
    }
  }
}

static bool fits(const LepidaRecord *record, int ancestors) {
  bool ok = ancestors <= LEPIDA_MAX_ANCESTORS;
  for (record = record->lineage.first_child; ok && record; record = record->lineage.next) {
    ok = fits(record, ancestors + 1);
  }
  return ok;
}

bool lepida_lineage_check(const LepidaRecord *record, const LepidaRecord *parent,
                          LepidaError *error) {
  int ancestors = 0;
  for (; parent; parent = parent->lineage.parent) {
    ancestors++;
  }
  return ancestors == 0 || fits(record, ancestors) ||
         lepida_fail(error, "parents nest at most %d deep", LEPIDA_MAX_ANCESTORS);
}
