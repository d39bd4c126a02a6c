/* The catalogue's parts, for the files of this folder. */
#pragma once

#include "base/workers.h"
#include "catalogue/catalogue.h"
#include "catalogue/inspections.h"
#include "catalogue/suitability.h"

struct OxoCatalogue {
  char *state;
  char *copies; /* the folder of private copies */
  GCancellable *stopping;
  OxoWorkers *workers;
  OxoInspections *inspections;
  OxoSuitability *suitability;
};
