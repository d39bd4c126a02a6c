/* Rows that choose a game: one of those that have names, an installed plugin, or rules that are
 * typed. It emits "changed". */
#pragma once

#include <adwaita.h>

#define BOARD_TYPE_RULES_CHOOSER (board_rules_chooser_get_type())
G_DECLARE_FINAL_TYPE(BoardRulesChooser, board_rules_chooser, BOARD, RULES_CHOOSER,
                     AdwPreferencesGroup)

/* Puts "All games" first, whose rules are "", and chooses that. */
void board_rules_chooser_offer_all(BoardRulesChooser *self);

void board_rules_chooser_set(BoardRulesChooser *self, const char *rules);
const char *board_rules_chooser_get(BoardRulesChooser *self);
