/* The parts of the daemon that calls are served from. main.c owns them. */
#pragma once

#include "listeners/listener-registry.h"
#include "matches/match-registry.h"
#include "store/sweeper.h"
#include "tables/table-registry.h"

typedef struct {
  OxoStore *store;
  OxoCatalogue *catalogue;
  OxoWork *work;
  OxoPool *pool;
  OxoListenerRegistry *listeners;
  OxoSweeper *sweeper;
  OxoTableRegistry *tables;
  OxoMatchRegistry *matches;
} OxoParts;
