/* The XML database of renju.net. Its games refer by id to tables that come before them:
 *
 *   <rule id="1" category="1"/>                      1 is renju; 2 and 3 are gomoku, exactly five
 *   <player id="7" name="Ann" surname="Lee"/>
 *   <tournament id="3" name="Open" start="2024-03-05"/>
 *   <game tournament="3" rule="1" black="7" white="8" bresult="0.5"><move>h8 i9</move></game>
 *
 * Black and white are the colours after any swaps. */
#pragma once

#include "records/draft.h"

extern const OxoReader oxo_rif_reader;
